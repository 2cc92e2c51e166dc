"""Telling a speaker's name from a role, in labels such as `Dr. Ann Lee (Agent)`."""

import re

from skipner_spacy.core.words import word_key

_NO_NAMES = """
    speaker spk spkr voice channel ch track left right inbound outbound unknown unidentified other
    participant person user member guest host cohost moderator chair chairman chairwoman operator
    agent representative rep advisor adviser associate assistant bot system ivr support service
    sales staff employee manager supervisor receptionist dispatcher driver caller callee customer
    client visitor patient doctor nurse clinician therapist counsellor counselor teacher student
    tutor interviewer interviewee respondent researcher candidate analyst executive narrator
    announcer presenter reporter audience crowd everyone all both me you man woman male female boy
    girl child parent mother father mom mum dad judge witness officer lawyer attorney clerk
    question answer project team room meeting conference phone iphone ipad admin external internal
    mr mrs ms miss mx dr prof professor sir madam the of and from at one two three four five
"""
_NOT_NAMES = frozenset(_NO_NAMES.split())
_REMARK = re.compile(r"\([^()]*\)|\[[^][]*\]")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")


def name_words(speaker: str) -> list[str]:
    """Return the words of a speaker's label that may be a name: none for `Agent` or `Speaker B`."""
    words = _WORD.findall(_REMARK.sub(" ", speaker))
    return [word for word in words if len(word) > 1 and word_key(word) not in _NOT_NAMES]
