# Templates for calls in which people give personal data, beside numbers and dates that are not
# personal. A language model wrote them. docs/workflow.md gives the format.
patterns:
  - "<exchange>"
  - "<exchange> // <exchange>"
  - "<exchange> // <exchange> // <exchange>"
  - "<opening> // <exchange> // <exchange> // <chat>"
  - "<opening> // <typed> // <typed> // <chat> // <typed>"
rules:
  exchange: [<asked>, <asked>, <asked>, <asked>, <asked>, <told>, <told>, <told>, <in_parts>, <in_parts>, <unexplained>, <unexplained>, <ordinary>, <ordinary>, <ordinary>, <ordinary>, <ordinary>, <ordinary>, <chat>]

  # The items
  name: ["[{full name}]PER", "[{full name}]PER", "[{given name} {surname}]PER", <given>, <surname>]
  given: ["[{given name}]PER"]
  surname: ["[{surname}]PER"]
  spelt: ["[{surname:dictated}]PER", "[{surname:dictated}]PER", "[{given name:dictated}]PER", "[{given name:dictated} {surname:dictated}]PER"]
  phone: ["[{phone}]PHONE"]
  email: ["[{email}]EMAIL"]
  card: ["[{card number}]CARD_NUMBER"]
  card_end: ["[{four digits}]CARD_NUMBER"]
  id: ["[{account number}]ID_NUMBER", "[{account number2}]ID_NUMBER", "[{code}]ID_NUMBER", "[{code2}]ID_NUMBER", "[{code3}]ID_NUMBER", <four>]
  # Only the cue tells these from a postcode or a phone number.
  lookalike: ["[{postcode2}]ID_NUMBER", "[{postcode2} {three digits}]ID_NUMBER", "[{national number} {three digits}]ID_NUMBER", "[{three digits} {sort code}]ID_NUMBER", "[{code} {account number}]ID_NUMBER"]
  national: ["[{national number}]ID_NUMBER"]
  four: ["[{four digits2}]ID_NUMBER"]
  cvv: ["[{three digits}]ID_NUMBER", "[{three digits}]ID_NUMBER", "[{three digits}]ID_NUMBER", <four>]
  secret: ["[{password}]ID_NUMBER", "[{password}]ID_NUMBER", <id>]
  pin: [<four>, <four>, "[{sort code}]ID_NUMBER"]
  expiry: ["[{expiry date}]ID_NUMBER"]
  birth: ["[{birth date}]BIRTH_DATE"]
  address: ["[{address}]ADDRESS", "[{address}]ADDRESS", <street>]
  street: ["[{street address}]ADDRESS"]
  postcode: ["[{postcode}]ADDRESS"]
  any_item: [<phone>, <phone>, <email>, <email>, <card>, <id>, <id>, <id>, <national>, <address>, <address>, <postcode>]
  # A recogniser may make any words of a name or a postcode.
  misheard: ["(any|best|great|mark|day|hill|long|young|green|may|will|bill|grace|rose|good|white|king|wood|cook|bell|price|read|wall|park|stone|field|search|play|money|early|carry|merry|really|hotel|market|summer|little|morning|engine|leave|sure|ten|door|hand|window|jelly|lorry|salad|button|turn|fisher|hunt|page|frost|lane|winter|chapter)"]

  # What they are called
  name_is: ["(full name|name|name|name|first name|last name|surname|first and last name|family name|middle name|maiden name|legal name|name on the card|name on the account|name as it appears on the <thing>)"]
  phone_is: ["(phone number|phone number|telephone number|mobile number|mobile|cell|cell phone|cell number|contact number|number|callback number|home phone|work number|landline|daytime number|direct line|phone|best number|fax number|phone no|new number|best contact)"]
  email_is: ["(email|email|email address|email address|e-mail|e-mail address|e mail|mail id|email ID|work email|personal email)"]
  card_is: ["(card number|card number|credit card number|debit card number|long card number|long number on the card|sixteen digit number|number on the front of the card|credit card|card|Visa number|Mastercard|card details|card no)"]
  id_is:
    - "<id_kind> (number|number|number|number|number|ID|id|no|reference|code|#)"
    - "<id_kind> (number|number|ID|id)"
    - "(account|policy|reference|confirmation|ID|id|record locator|IBAN|VIN|MRN|license plate|registration|username|login|claim|booking ref|membership)"
  id_kind: ["(account|account|account|bank account|checking account|savings account|policy|policy|claim|booking|booking confirmation|confirmation|confirmation|reservation|reference|customer|member|membership|subscriber|patient|medical record|employee|student|order|case|ticket|tracking|invoice|loan|mortgage|routing|application|group|loyalty|rewards|frequent flyer|meter|tax|client|user|serial|badge|permit|contract|prescription|pension|payroll|library card|transaction|file|hospital)"]
  national_is: ["(social security number|social security number|social|SSN|ssn|social security|national insurance number|NI number|NHS number|passport number|driver's license number|driving licence number|Medicare number|tax ID|licence number)"]
  secret_is: ["(password|password|passcode|pass phrase|memorable word|security word|new password|temporary password|wifi password|account password)"]
  pin_is: ["(PIN|pin|PIN number|pin code|four digit PIN|passcode|verification code|one time code|access code|security number|code we sent|sort code|sort code|door code|authorization code)"]
  cvv_is: ["(security code|CVV|CVC|CVV number|three digit code|three digits on the back|code on the back|last three digits on the back of the card|three digit security number)"]
  expiry_is: ["(expiry date|expiration date|expiry|expiration|exp date|valid thru date|expiry date on the card)"]
  birth_is: ["(date of birth|date of birth|date of birth|birth date|birthdate|birthday|DOB|D O B|full date of birth)"]
  address_is: ["(address|address|address|home address|full address|street address|billing address|mailing address|shipping address|delivery address|new address|current address|previous address|service address|postal address|first line of the address|address on file|house number and street|pickup address)"]
  postcode_is: ["(postcode|postcode|post code|zip code|zip code|zip|postal code|billing zip|zipcode|full postcode)"]
  last_four: ["(last four|last four digits|last 4 digits|last 4|final four digits|last four numbers)"]

  # The talk around them
  lead: ["", "", "", "", "(okay|and|and|so|right|alright|great|thanks|thank you|perfect|um|uh|now|lovely|sorry|got it|and finally|and then|no problem), "]
  why: ["", "", "", "", "", "(for security|just to verify|for verification purposes|to find your <thing>|before I can help|for our records|so I can look that up|to get started|for data protection|to finish the <thing>|if you don't mind), "]
  whose: ["(your|your|your|your|your|your|the|the|the|his|her|the patient's|your <relative>'s|the account holder's|a|a good)"]
  ask: ["<lead><why>(what's|what is|what was|can I have|can I get|could I take|may I have|can I take|could you give me|can you confirm|could you confirm|please confirm|can you verify|please provide|please say|please tell me|I'll need|I just need|do you have|have you got|do you know|would you mind giving me|can you read me|go ahead with|let me get|can I ask for|remind me of|could you repeat|please enter|I'm going to need|||) <whose>"]
  please: ["(|||||||, please| please| for me| for me, please| again| there| handy| on the <thing>| for the <thing>| associated with the account| that we have on file| you signed up with| when you're ready| so I can (check|pull up|find|update) (that|your <thing>|the details)| in case we get cut off| one more time| as well| if you have it| and I'll take a look for you)?(|||||||| // <wait>| // <wait> // <ack>)"]
  wait: ["(hold on|hang on|one second|just a moment|let me find it|sure, one sec|bear with me|let me get my glasses|it's here somewhere|yes|sure|of course|are you ready|mine|sorry, what was that|yeah, give me a minute|oh gosh, let me check|the new one|I do)."]
  ack: ["(okay|okay|yes|yeah|yep|mm-hmm|mhm|uh-huh|uh huh|right|got it|go on|go ahead|alright|sure|thank you|take your time|okay, and the rest|ready|no rush)."]
  say: ["", "", "", "", "", "", "(yes|yeah|sure|okay|um|uh|so|of course|oh|right|yep|well|certainly|let me see|no problem), ", "(yes, |yeah, |sure, |uh, |um, |okay, |||)(it's|it's|it's|it is|that's|that is|that would be|it should be|I think it's|I've got|it says|I believe it's|that'll be|you can use|try|it was|mine is|here it is,) "]
  end: ["(.|.|.|.|.|.|.|.||||, please.|, I think.|, thanks.|, if that helps.|. Did you get that?|, okay?|, is that right?|. That's the new one.| and <remark>.|. <remark>.| but <remark>.)"]
  back: ["<lead>(||||so that's |that's |I have |I've got |let me read that back, |just to confirm, |was that |did you say |so it's |I heard |we have |let me repeat that, |is it still |I'm showing )"]
  right: ["(.|?|, is that right?|, correct?|, thank you.|, got it.|, okay.|, perfect.)( // (yes|that's right|correct|that's it|yep|you got it).|)"]
  my: ["<lead>(my|my|my|my|my|the|the|her|his|our|and my|your|my <relative>'s|)"]
  is: ["( is| is| is| is| is| is|'s| was|,|| would be| should be| is, uh,| is now| has changed to| on the <thing> is| that I have is| is actually| is going to be| for that is|:)"]
  relative: ["(wife|husband|partner|son|daughter|brother|sister|mother|father|mum|dad|friend|neighbour|landlord|colleague|boss|baby|child)"]
  thing: ["(order|account|account|booking|appointment|delivery|refund|contract|claim|payment|policy|bill|statement|prescription|application|ticket|lease|plan|subscription|parcel|letter|form|reservation|repair)"]
  remark: ["(I (need|want|would like) to (change|cancel|check|update|pay|renew|ask about) (my|the) <thing>|I'm calling about (my|the|a) <thing>|I never got the <thing>|there's a problem with the <thing>|it hasn't (arrived|changed|worked|been paid)|I've been (waiting|a customer|with you) for (ages|{count} (years|days|weeks))|that should be on the <thing>|you can leave a message|nobody called me back|I'm usually in after {time}|I paid {price} last (month|time)|it was due on {date}|that's all I have|I (lost|can't find) my card|I don't know if that's still right|we need it by {date})"]
  opening:
    - "(hello|hi|good morning|good afternoon|thanks for calling|thank you for calling {brand}|customer service|welcome to {brand}), (this is <given>, |my name is <given>, |<given> speaking, |||)how (can|may) I help( you|)( today|)? // (hi|hello|yes|yeah, hi), <remark>."
    - "(hi|hello|hey|good morning|hi there)(.|, <remark>.)"
  chat:
    - "<lead><remark>."
    - "<ack>"
    - "<lead>(let me (check|look into|pull up) that|one moment, please|I've found your <thing>|that's all updated|is there anything else|I'll put you on hold|thanks for waiting|how can I help|that matches|you're verified|I can see it here|what seems to be the problem|that's gone through|I can't find anything under that). (// (okay|thanks|no, that's all|great|thank you so much|fine|no|nothing else|bye|cheers|brilliant|wonderful|goodbye|awesome|appreciate it).|)"
    - "<ask> (<name_is>|<phone_is>|<email_is>|<id_is>|<address_is>|<birth_is>|<postcode_is>|<card_is>)<please> // (I don't (have|know|remember) it|I'd rather not (say|give that out)|why do you need that|it's the same as before|you should have it on file|I already gave it to the other person|sorry, I can't hear you|where would I find that|I don't have one|can I call you back|it hasn't changed|I left it at home|can I speak to a person|no|pardon|which one do you want)."
    - "<my> (<name_is>|<phone_is>|<email_is>|<id_is>|<address_is>|<birth_is>|<postcode_is>|<card_is>|<secret_is>|<pin_is>) (is wrong|has changed|is on the <thing>|doesn't work|was stolen|is missing|is the same|needs updating|was changed {count} (days|weeks|months) ago|is out of date|was updated on {date}|is about {count} (digits|characters) long|got locked after {count} tries)."

  asked:
    - "<ask> <name_is><please> // <say><name><end>"
    - "<ask> <name_is><please> // <say>(<name>|<name>|<spelt>|<name>, <spelt>|<surname>, (that's|spelled|spelt|it's) <spelt>)(.|<end>)"
    - "<ask> <name_is><please> // (<spelt>|<spelt>|[<misheard>]PER|[<misheard> {surname}]PER|[{given name} <misheard>]PER|[<misheard> <misheard>]PER|[{given name} {surname:dictated}]PER|[<misheard> {surname:dictated}]PER)"
    - "<ask> <name_is><please> // <say>(me|my <relative>|his <relative>|her <relative>|the same|not mine|under my <relative>'s name)(, <name>|)."
    - "<lead>(who am I speaking (with|to)|who's calling|who is this|who's the <thing> for|what's (she|he) called|what name is it under|who shall I ask for)? // <say><name><end>"
    - "<lead>((can|could|would) you spell (that|it|the <name_is>)( for me|)( please|)|how (do you spell|are you spelling) (that|it)|how is that spelt|spell that for me|and the spelling)? // <say><spelt>(.|<end>)(|| // <back><spelt><right>)"
    - "<ask> <phone_is><please> // <say><phone><end>(|| // <back><phone><right>)"
    - "<lead>(what's the best number to (reach|call|contact) you (on|at)|how do we get hold of you|how can we (reach|contact) you|(what|which) number (are you calling from|should we (use|call|text))|is there a number we can call you back on|where can I (call|text|ring) you)? // <say><phone><end>(|| // <back><phone><right>)"
    - "<ask> <email_is><please> // <say><email><end>(|| // <back><email><right>)"
    - "<lead>(where (should|shall|can) I (send|email) (it|that|the <thing>)|how should we contact you|what do you log in with)? // <say><email><end>"
    - "<ask> <card_is><please> // <say><card><end>(|| // <back><card><right>)(| // <ask> <expiry_is><please> // <say><expiry>.)"
    - "<ask> <last_four> (of|on) (your|the) (card|credit card|debit card)<please> // <say><card_end><end>"
    - "<ask> <last_four> of (your|the) (<national_is>|<national_is>|<id_is>)<please> // <say><four><end>"
    - "<ask> <id_is><please> // <say><id><end>(|| // <back><id><right>)"
    - "<ask> <id_is><please> // <say><id><end>"
    - "<ask> <id_is><please> // <say>(<lookalike>|<lookalike>|<id>)<end>"
    - "<ask> <national_is><please> // <say><national><end>"
    - "<lead>(what('s| is| was) the name of your (first pet|first school|favourite teacher)|<ask> (<secret_is>|security answer)<please>|<ask> <secret_is><please>)? // <say>[{password}]ID_NUMBER."
    - "<lead>((we|I)('ve| just|) (sent|texted) (you |)a (|six digit |verification )code( to your (phone|mobile|email)|)|you should get a text with a code), (can you read it (out|back)|what is it|tell me when you have it|what does it say)? // <say><pin><end>"
    - "<ask> (<secret_is><please> // <say><secret>|<pin_is><please> // <say><pin>)<end>"
    - "(<ask> <expiry_is><please>|<ask> <expiry_is><please>|<lead>(when does (it|the card) (expire|run out|end)|what's the end date on the card|valid until)?) // <say><expiry>.( // <ask> <cvv_is><please> // <say><cvv>.|)"
    - "<ask> <cvv_is><please> // <say><cvv><end>"
    - "<ask> <birth_is><please> // <say><birth><end>(||| // <back><birth><right>)"
    - "(<ask> <birth_is><please>|<lead>when (were you|was he|was she|was your <relative>) born?|<lead>when is your birthday?) // <say><birth>(.|<end>)"
    - "<ask> <birth_is><please> // ([{count} {short number}]BIRTH_DATE|[<misheard> {old date}]BIRTH_DATE|[{count} <misheard> {year}]BIRTH_DATE|[{year}]BIRTH_DATE|[{date}]BIRTH_DATE( // (and the year|what year|which year)? // [{year}]BIRTH_DATE|))"
    - "<ask> <address_is><please> // <say><address><end>(||| // <back><address><right>)"
    - "(<ask> <address_is><please>|<lead>where (do you live|are you located|should we (deliver|send|ship) it|are we picking you up|is the property|are you moving to)?) // <say><address><end>"
    - "<ask> <postcode_is><please> // <say><postcode><end>(||| // <back><postcode><right>)"
    - "<ask> <postcode_is><please> // (<postcode>|<postcode>|[<misheard> {postcode}]ADDRESS|[{postcode:1} <misheard> {postcode:3}]ADDRESS|[{postcode:1} {postcode:2} <misheard>]ADDRESS|[{postcode:1} {postcode:2}]ADDRESS)"
    - "<ask> <name_is> and (<birth_is><please> // <say><name>(,|, and it's| and|.) <birth>|<id_is><please> // <say><name>(,| and|) <id>|<address_is><please> // <say><name>, <address>|<phone_is><please> // <say><name>(,| and) <phone>)<end>"
    - "<ask> (<birth_is> and <postcode_is><please> // <say><birth>(,| and) <postcode>|<address_is> and <birth_is><please> // <say><address>(,| and) <birth>|<postcode_is> and house number<please> // <say><postcode>(,| and it's) [(number |){count}]ADDRESS|<phone_is> (and|or) <email_is><please> // <say><phone>(,| and| or) <email>|city and <postcode_is><please> // <say>[{town}]ADDRESS)<end>"

  told:
    - "(<my> <name_is><is>|<lead>(this is|I'm|it's under|name)) <name>(<end>|<end>|, (that's|spelled|spelt|) <spelt>.| and <told>| and <told>)"
    - "<my> <phone_is><is> <phone>(<end>| and <told>)"
    - "<lead>(you can |please |just |could you |)(call me|reach me|ring me|text me|call (him|her|us)|call back|give me a call|get me|contact me|call me back) (on|at) <phone>(<end>|, that's <phone>.| or (on|at|) [{phone2}]PHONE.)"
    - "<my> <email_is><is> <email>(<end>| and <told>|, all (one word|lowercase).)"
    - "<lead>(send (it|that|the <thing>) to|email me at|I'll email you at|we sent it to|write to|I signed up with|it went to|you can reach me at|copy) <email><end>"
    - "<my> <card_is><is> <card>(<end>|, (expiry|expires|expiration|expiring|exp|valid until) <expiry>(.|, (and the |)<cvv_is><is> <cvv>.))"
    - "<lead>(it's |use |charge |I lost |we'll refund |is it |I paid with |)(the|my|your) ((card|Visa|Mastercard|debit card|one) (ending|ending in|that ends in|ending with) <card_end>|(account|checking|savings|policy) (ending|ending in|that ends in) <four>|(number|phone|mobile) (ending|ending in) [{four digits}]PHONE)<end>"
    - "<lead>(the |my |)<last_four>( of (my|the) (<national_is>|<id_is>)|) (is|are|) <four><end>"
    - "<my> <id_is><is> (<id>|<lookalike>)(<end>| and <told>)"
    - "<my> <id_is><is> <id>(<end>| and <told>)"
    - "<lead>(I'm calling about|it's about|I'm chasing|please (cancel|check|close)|I can see|transfer {price} (to|from)|move it to) (<id_kind>|<id_kind> number) <id><end>"
    - "<my> (<national_is><is> (<national>|<national>|<four>)|<secret_is><is> <secret>|<pin_is><is> <pin>|<cvv_is><is> <cvv>|<expiry_is><is> <expiry>)(<end>| and <told>)"
    - "<lead>(I'm|this is|it's|for) <name>(|,| born <birth>|, <id_kind> <id>|, on <phone>)( at| on| of| from|,| and) (<email>|<phone>|<address>)(<end>|( or| and|,| at) (<email>|[{phone2}]PHONE).)"
    - "<lead>(it|the card|my card|my (Visa|debit card)|that one|the card ending <card_end>) (expires|expires|expired|is valid until|runs out|is good through|is expiring) (in |on ||)<expiry><end>"
    - "<lead>(my|the|her) <secret_is><is> [{password}]ID_NUMBER<end>"
    - "<my> <birth_is><is> <birth>(<end>| and <told>)"
    - "<lead>((I|he|she|my <relative>) (was|was|were) born (on |on |in |)|<name>, (born|DOB|date of birth) |<name>, )<birth><end>"
    - "<my> <address_is><is> <address>(<end>| and <told>)"
    - "<lead>(I live at|we live at|I'm at|we're at|I('ve| just|) moved to|send it to|ship it to|deliver it to|it's going to|pick me up (at|from)|she lives at|the property is|I used to live at|it was left at|come to|change it to|we're over on|I'm calling from) <address><end>"
    - "<lead>(I live|we live|he lives|the house is|we're|is that still|I moved to a place) on [{street}]ADDRESS<end>"
    - "<my> <postcode_is><is> <postcode>(<end>| and <told>)"
    - "<lead>(<phone> is my <phone_is>|<id> is (my|the) <id_is>|<email> is my <email_is>|<postcode> is the <postcode_is>|<birth> is my <birth_is>|<address>, that's my <address_is>)."
    - "<lead>(no|sorry|actually), (it's|that's|I said|I meant|it should be) (<phone>, not [{phone2}]PHONE|<id>, not [{code4}]ID_NUMBER|<any_item>|<any_item>)."

  between: [" // <ack> // ", " // <ack> // ", " // <ack> // ", " // "]
  in_parts:
    - "(<ask> <phone_is><please> // <say>|<my> <phone_is> is )[{phone:1}]PHONE(<between>| // [{phone:1}]PHONE. // )[{phone:2}]PHONE(<between>| // [{phone:2}]PHONE. // )[{phone:3}]PHONE.(| // <back><phone><right>)"
    - "(<ask> <card_is><please> // <say>|<my> <card_is> is )[{card number:1}]CARD_NUMBER(<between>| // [{card number:1}]CARD_NUMBER. // )[{card number:2}]CARD_NUMBER<between>(and then ||)[{card number:3}]CARD_NUMBER(<between><card_end>|)."
    - "<ask> <card_is><please> // <say>[{four digits} {four digits2}]CARD_NUMBER<between>[{four digits3} {four digits4}]CARD_NUMBER."
    - "(<ask> <id_is><please> // <say>|<my> <id_is> is )[{code:1}]ID_NUMBER(<between>| // [{code:1}]ID_NUMBER. // )[{code:2} {code:3}]ID_NUMBER(<between>[{three digits}]ID_NUMBER|)."
    - "<ask> (<national_is>|<id_is>)<please> // <say>[{national number:1}]ID_NUMBER<between>[{national number:2}]ID_NUMBER<between>[{national number:3}]ID_NUMBER."
    - "<ask> <address_is><please> // <say><street>(<between>| // <street>. // | // (and the (city|town)|which town|city and state)? // )(in |that's in ||)[{town}]ADDRESS(.|<between><postcode>.)"
    - "<ask> <birth_is><please> // <say><birth>. // <lead>(when (did it happen|was that|do you need it|are you coming in)|(and |)what (date|day) (is|was) (it|the <thing>)|I have you down for|the <thing> is on)(? // | ){date}<end>"
    - "<ask> <email_is><please> // <say>[{email:1}]EMAIL<between>[{email:2} {email:3}]EMAIL."
    - "<ask> <postcode_is><please> // <say>[{postcode:1} {postcode:2}]ADDRESS<between>[{postcode:3}]ADDRESS."
    - "<ask> <name_is><please> // <say><surname>. // (how do you spell that|spell that, please|sorry)? // [{surname2:dictated}]PER<between><spelt>."
    - "<ask> (<phone_is><please> // <say><phone>. // <again> // <phone>|<id_is><please> // <say><id>. // <again> // <id>|<birth_is><please> // <say><birth>. // <again> // <birth>|<postcode_is><please> // <say><postcode>. // <again> // <postcode>|<name_is><please> // <say><name>. // <again> // <name>)."
  again: ["(sorry, (can|could) you (repeat that|say that again)|I didn't catch that|one more time, please|the line broke up, say again|a bit slower, please|pardon)?"]

  # No cue says what these are.
  unexplained:
    - "<lead>(what have you got|what does it say|can you read it out|go ahead|which one is it|what's on the <thing>|what should I put down|and the other one|what did they give you|what do you see there)? // <say><any_item><end>"
    - "<lead>(I have|I've got|it says|they gave me|I wrote down|there's also|we've got|it shows|make a note of|I tried|put down|use|here's another,|it came from|it's listed as|I'm looking at) <any_item><end>"
    - "<say><any_item><end>"
    - "<lead>(<name>, |<given>, |<surname>, |)(that's |it's |spelled |spelt |as in |no, it's |with |and then |)<spelt><end>"
    - "<lead>(|it's |that's |at |on |to |from |for |with |is |was |and |under |or )<any_item>(.|,|)"
    - "<lead>(I'm|we're|she's|he's|they're|it's|he lives|are you still|you're|I'm staying|I was|we've been) (at|at|on|over at|now at|down at|in) <street>(<end>| now.| these days.|, <postcode>.)"
  # In a chat with a company, only the customer's side may be kept.
  typed: [<name>, <name>, <name>, <any_item>, <any_item>, <any_item>, <four>, "<name>( and|,|) <any_item>", "<name>( and|,|) <four>", "<any_item>( and|,|) <any_item>", "{city} <postcode>", <told>, <told>, <told>, "<name_is> <name> (and |)(<id_is> <id>|<phone_is> <phone>|<address_is> <address>|<email_is> <email>|<national_is> <four>)", <chat>, "(yes|no|okay|thanks|sure|thank you|fine|nothing|please|hello|correct|cancel|cash|both|tomorrow|medium|internet|window seat|delivery|{count}|{price}|{date})"]

  unit: ["(days|weeks|months|years|hours|minutes|miles|people|items|boxes|tablets|nights|percent|points|gigabytes|pounds|kilos|feet|units|times|calls|tickets|square feet|milligrams|degrees|working days)"]
  money: ["{price}", "{price}", "{price2}", "{amount}", "{amount2}"]
  ordinary:
    - "<lead>(how much (is|was) (it|that|the <thing>)|what's (the|my) (total|balance|price|fee|amount due|monthly payment|deductible|limit)|how much (do I owe|would you like to (pay|transfer|borrow))|what did (it|that) (cost|come to)|what do you earn|what were you charged|what's the damage)? // <say>(about |around ||)<money><end>"
    - "<lead>((the|your|my) (total|balance|price|fee|bill|payment|refund|premium|rent|salary|quote|limit|deposit|account balance|card balance)( is| was| comes to| will be| of| went up to)|that comes to|that'll be|I was charged|you owe|I paid|we can do it for|it's gone from {amount3} to|I'd like to (pay|transfer|withdraw)|they took) <money>(<end>| a month.| on (my|your|the) (card|account).| (from|to|into) (my|your) (account|savings).| on {date}.| plus tax.)"
    - "<lead>(my|your|the) (card|account|policy|order|booking|phone|claim) (was charged|has|shows|is overdrawn by|is worth|covers|costs|came to|has a limit of) <money><end>"
    - "<lead>(how many( <unit>| do you (need|want)|)|how old (are you|is (he|she|it))|how long( ago|)|what size|for how many|what quantity|on a scale of one to ten)? // <say>(about |just |||){count}( <unit>|)<end>"
    - "<lead>(I (need|ordered|want|have|got|counted)|we (sold|shipped|had|used|did)|it (takes|was|weighs|lasted)|there (are|were)|that's|allow|give it) (about |over |maybe |||)({count}|{amount}|{count} (to|or) {count2}|{count}, {count2}) <unit><end>"
    - "<lead>(when (did (it|that) (happen|start|arrive)|is it due|would you like (it|to come in|to travel)|did you (order|call|pay|move in|buy it)|does (it|the <thing>) (start|end|renew))|what (date|day) (was that|works for you|is the <thing>|are you (leaving|arriving))|<ask> (date of (the <thing>|purchase|travel|the accident|service)|start date|delivery date|check-in date|due date))? // <say>(on ||){date}(<end>| at {time}.)(|| // <back>{date}<right>)"
    - "<lead>((the|your|my) <thing> (is due|was sent|starts|ends|was opened|renews|is booked for|is dated|arrives)|I (called|paid|ordered it|moved|was there|leave)|we can (do|come|deliver)|how about|see you|it has to be in by|it's been like that since) (on ||){date}(<end>| at {time}.| (or|to|and) {date2}.)"
    - "<lead>((we|they) (got married|bought the house|opened|met|moved here)|I (joined|retired|started|passed my test|graduated|opened the account)|it (was built|came out|happened|was signed)|the war ended) (on {old date}|in {year}|back in {year}|around {year} or {year2})<end>"
    - "<lead>(that was|it (was|happened|started|ended|opened|closed|aired|ships|went out|came|expired|took effect)( on|)|on|since|from|until|by|as of|the <thing> (is dated|was signed|runs from)|our anniversary is|he died on|she passed away on|the deadline was|it says|we have a letter from) ({old date}|{old date}|{date})(<end>|,|)"
    - "(<lead>when (did you (get married|join|retire|open the account|move there)|was (it|the house|that) (built|bought|signed))?|<ask> (wedding date|hire date|date of issue|anniversary|date of death)<please>) // <say>{old date}<end>"
    - "<lead>(price|cost|total|amount|balance|revenue|profit|the rent|your bill|the quote|it costs|it's worth|we made|they want|I owe|we spent|the budget|sales were|it sold for)( is| was| of||) <money>(<end>|,|)"
    - "<lead>(who('s| is| was) (your|the) (provider|bank|insurer|carrier|supplier|employer|airline|network)|who (do you (bank|work|fly)|are you (insured|covered)) with|who makes it|which (shop|brand|make))? // <say>{brand}<end>"
    - "<lead>(testing|ready|on my count|okay, let's see|here we go|that's|steps) one(,|) two(,|) three(| four|, go)<end>"
    - "<lead>(what year (is it|is the car|was that|did you start)|since when|which year)? // <say>{year}<end>"
    - "<lead>(what time( is it| works| do you (open|close)|)|when (do you open|is the next one))? // <say>(at |around ||){time}( (or|to) {time2}|)<end>"
    - "<lead>(he's|she's|I'm|my <relative> is|they're|he just turned|she'll be|I was) {count}(<end>| years old.| now.| next month.)"
    - "<lead>(no|yes|I mean|not that|then|or), (the (other|first|last|big) one|one of them|the two of us|one more|just the one|the one for <money>|one or two|both of them|all three)<end>"
    - "<lead>(it's|I'm (on|in|at)|take|go to|look at|we have|I (bought|have|got)|that's|it says|you're (on|in)) (flight|room|gate|seat|page|route|channel|platform|table|version|error|error code|model|highway|bus|size|section|option|step|aisle|line|form|the|a|a {brand}) (number ||||)({short number}|{short number}|{count} (A|B|C|D|F))<end>"
    - "<ask> (flight number|room number|seat number|model number|error code|version|table number|page number|size|mileage|score|reading)<please> // <say>{short number}<end>"
    - "<lead>(where are you (flying|going|travelling|headed)( to| from|)|which (branch|store|airport|office)|where (did it happen|did you buy it|was that)|where are you from)? // <say>(in |to |||){city}<end>"
    - "<lead>(I (was born|grew up|live|work|used to live)|we're|she's|the office is) (in|near|outside) {city}(<end>| now.|, about {count} miles from {city2}.)"
    - "<ask> (company name|business name|product name|plan name|name of the (bank|shop|company))<please> // <say>{brand}<end>"
    - "<lead>(go to|visit|it's on|have a look at|I bought it (on|at)|you can find it at|log in at) (our website|{brand} dot com|www dot {brand} dot com|the app|{brand}.com)<end>"
    - "<lead>(I'd like|can I get|we'll have|add|I'll take) {count} (large|small|medium|of those|more|adults|regular) (and|with|plus) {count2} (small|children|extra|of the others|drinks)<end>"
    - "<lead>(press|dial|choose|say) {count} for (sales|billing|support|more options)(.|, or {count2} for (an agent|anything else).)"
    - "<lead>(is it|do you want|it's|I'd pick|we went with|I got) (plan|option|an|grade|type|vitamin) (A|B|C|D)( or (B|C|E)|)<end>"
    - "<lead>(I work (for|at|in)|it's from|ask|we use|she went to|I saw it on|it's in) (the |)(I B M|U S|U K|H R|I T|B B C|T V|U P S|A T M|F B I|N H S|U C L A|P D F|A T and T|C E O|G P|D M V|U S A|P C|V C R|N F L)<end>"
