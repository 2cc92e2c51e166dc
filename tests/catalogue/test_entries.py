"""Catalogue files as people save them."""

import pytest

from skipner_spacy.catalogue import entries
from skipner_spacy.catalogue.entries import Entry, read_entries

TABLE = [Entry("Acme, Inc.", "ORG", "007", ("Acme", "ACME Co")), Entry("Café Noir", "", "8")]


@pytest.mark.parametrize(
    "text",
    [
        'name,label,id,alias\n"Acme, Inc.",ORG,007,Acme|ACME Co\nCafé Noir,,8,\n',
        "\ufeffID;Price; Name ;Label;Aliases\r\n"
        '007;1,5;Acme, Inc.;ORG;"Acme; ACME Co"\r\n8;2;Café Noir',
        "name\tlabel\tid\talias 1\talias 2\t\n"
        "Acme, Inc.\tORG\t007\tAcme\tACME Co\nCafé  Noir\t\t8\n",
        'Our names,,\n\nname,label,id,alias\n"Acme, Inc.",ORG,007,Acme\nCafé Noir,,8\n'
        'name,label,id,alias\n"Acme, Inc.",,007,ACME Co\n,,,\n\n',
    ],
)
@pytest.mark.parametrize("name", ["products.csv", "products.txt"])
@pytest.mark.filterwarnings("error")
def test_a_table_is_read_however_it_was_saved(write, text, name):
    assert read_entries(write(text, name)) == TABLE


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ("Acme, Inc.\nCafé Noir\n", "names.txt", "utf-8"),
        ("Acme, Inc. \r\n Café Noir", "names", "utf-16"),
        ('"Acme, Inc."\nCafé Noir\n', "names.csv", "utf-8-sig"),
        ("Name\nAcme, Inc.\nCafé Noir\n", "names.csv", "utf-8"),
    ],
)
def test_a_list_has_a_name_on_each_line(write, text, name, encoding):
    assert read_entries(write(text, name, encoding)) == [Entry("Acme, Inc."), Entry("Café Noir")]


def test_two_tables_from_a_spreadsheet_may_be_joined(write):
    path = write("\ufeffname,id\r\nAcme,1\r\n\ufeffname,id\r\nZorblax,2\r\n")
    assert [entry.name for entry in read_entries(path)] == ["Acme", "Zorblax"]


def test_blank_and_repeated_rows_get_one_warning_each(write):
    path = write("name,id\nGoPro,\n\ngo-pro,1\n,\nHero,1\nC++,2\nC#,3\n")
    with pytest.warns(UserWarning) as warned:
        read = read_entries(path)
    assert read == [Entry("GoPro", "", "1", ("Hero",)), Entry("C++", "", "2"), Entry("C#", "", "3")]
    blank, repeated = (str(warning.message) for warning in warned)
    assert "2 blank row(s), such as line 3" in blank
    assert "2 row(s)" in repeated and "'go-pro' on line 4, as on line 2" in repeated


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,id\nFair,1\nfair,2\n", r"line 3: 'fair' stands for fair \(id 2\), and on line 2 "),
        ("name,label\nFair,ORG\nFair,PRODUCT\n", "line 3: .*PRODUCT.* line 2 .*ORG"),
        ("name,alias\nFair,\nBox,Fair\n", "line 3: 'Fair' stands for Box, and on line 2 for Fair"),
        ("name,alias\nBox,Fair\nFair,\n", "line 3: 'Fair' stands for Fair, and on line 2 for Box"),
        ("name,id\nBox,1\nFair,2\nFair,1\n", "line 4: 'Fair' stands for .* line 3"),
        ("name,id\n,7\n", "line 2: this row has no name"),
        ("name\n???\n", "line 2: '...' has no letter or digit"),
        ("name,id\nAcme, Inc.,1\n", "line 2: 3 cells under 2 column names"),
        ('name,id\n"Acme,1\nBox,2\n', "line 2: a quote is not closed"),
        ("name,id,id\nAcme,1,2\n", "line 1: two columns are called id"),
        ("name,id\nAcme,1.23457E+12\n", "line 2: a spreadsheet has rounded the id"),
        ("product,sku\nAcme,1\n", "no column is called \"name\". The first row is 'product,sku'"),
        ("name,id\n", "has no names"),
        ("", "has no names"),
        ("name\n" + "a" * 201, "line 2: a name is over the limit of 200"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(write, text, message):
    with pytest.raises(ValueError, match=f"products.csv.*{message}"):
        read_entries(write(text))


def test_a_label_has_one_spelling(write):
    with pytest.warns(UserWarning, match="read Product on line 3 as PRODUCT"):
        read = read_entries(write("name,label\nFair,PRODUCT\nBox,Product\n"))
    assert {entry.label for entry in read} == {"PRODUCT"}


def test_too_many_names_are_refused(write, monkeypatch):
    monkeypatch.setattr(entries, "MAX_NAMES", 2)
    with pytest.raises(ValueError, match="line 3: over the limit of 2 names"):
        read_entries(write("Ann\nBob\nCy\n"))
