# Templates for the talk around names that the public corpora lack: introductions, greetings,
# titles, spelling and bare answers, each beside look-alikes with no name. A language model wrote
# them. docs/workflow.md gives the format.
rules:
  # Chinese given names are two syllables that parents join freely, so lists hold few of them.
  first_syllable: ["(J|Q|X)(i|ia|ian|iang|iao|ie|in|ing|iu|u|uan|un)", "(Zh|Ch|Sh|R|Z|C|S|H|G|K)(ai|an|ang|ao|en|eng|ong|u|ua|uan|ui|un|uo|i)", "(B|P|M|D|T|N|L|F|W|Y)(ai|an|ang|ao|ei|en|eng|i|in|ing|u)"]
  second_syllable: ["(j|q|x)(i|ia|ian|iang|iao|ie|in|ing|iu|u|uan|un)", "(zh|ch|sh|r|z|c|s|h|g|k)(ai|an|ang|ao|en|eng|ong|u|ua|uan|ui|un|uo|i)", "(b|p|m|d|t|n|l|f|w|y)(ai|an|ang|ao|ei|en|eng|i|in|ing|u)"]
  pinyin: ["[<first_syllable><second_syllable>]PERSON", "[<first_syllable><second_syllable> {surname}]PERSON"]
  given: ["[{given name}]PERSON"]
  given2: ["[{given name2}]PERSON"]
  given3: ["[{given name3}]PERSON"]
  surname: ["[{surname}]PERSON"]
  full: ["[{full name}]PERSON", "[{given name} {surname}]PERSON"]
  name: [<given>, <given>, <given>, <given>, <given>, <full>, <full>, <full>, <pinyin>]
  title: ["(Mr.|Mrs.|Ms.|Dr.|Mr|Mrs|Ms|Dr|Miss|Mister|Missus|Doctor|Professor|Officer|Nurse|Judge|Coach|Pastor|Sergeant|Councillor)"]
  titled: ["<title> <surname>", "<title> <surname>", "<title> <full>"]
  person: [<given>, <given>, <given>, <given>, <given>, <full>, <full>, <full>, <titled>, <titled>, <pinyin>]
  other: [<given2>, <given2>, "[{full name2}]PERSON"]
  addressed: [<given>, <given>, <given>, "<title> <surname>"]
  city: ["[{city}]GPE"]
  city2: ["[{city2}]GPE"]
  letter: ["(A|B|C|D|E|F|G|H|I|J|K|L|M|N|P|R|S|T|U|V|W)"]
  initials: ["<letter><letter>", "<letter><letter><letter>", "<letter> <letter>", "<letter> <letter> <letter>"]
  brand: ["[{brand}]ORG", "[{brand}]ORG", "[{brand}]ORG", "[<initials>]ORG"]
  hello: ["(hi|hello|hey|hiya|hi there|hello there|good morning|good afternoon|good evening|morning|evening|yo|howdy|oh hi|oh hey|welcome|welcome back)"]
  lead: ["", "", "", "(yes|yeah|okay|so|well|um|uh|oh|right|sure|and|alright|no|actually|sorry|yep), "]
  greet: ["<hello>, ", "<hello>, ", "<lead>", "<lead>"]
  thanks: ["(thanks|thank you|thank you so much|thanks a lot|cheers|many thanks|thanks again|thank you very much|perfect, thank you|great, thanks|lovely, thank you)"]
  nudge: ["(okay|alright|right|so|well|listen|look|sorry|no problem|of course|certainly|absolutely|I understand|good question|go ahead|over to you|I'm sorry|don't worry|hang on|you're welcome|exactly|yes|no|come on|well done|congratulations|excuse me|bye|goodbye|see you|take care|good night|good luck|nice to meet you|good to see you|have a nice day|one moment|I agree|happy birthday)"]
  nobody: ["(sir|ma'am|madam|guys|everyone|everybody|folks|all|team|mate|buddy|man|dude|honey|dear|love|kids|boss|doctor|friends|ladies and gentlemen|again|then|anyway|though)"]
  relative: ["(wife|husband|partner|son|daughter|brother|sister|mother|father|cousin|uncle|aunt|friend|neighbour|neighbor|colleague|manager|boss|assistant|roommate|nephew|niece|grandson|accountant|landlord|supervisor|teacher|fiancé|coworker)"]
  desk: ["(billing|accounts|customer service|technical support|the front desk|the sales team|claims|the pharmacy|reception|the help desk|human resources|marketing|engineering|the warehouse|dispatch|the fraud team)"]
  thing: ["(order|invoice|account|booking|appointment|delivery|refund|contract|report|claim|payment|policy|schedule|budget|prescription|application|proposal|slides|ticket|lease|estimate)"]
  going_on:
    - "how (can|may) I (help|assist) you( today|)?"
    - "what can I do for you?"
    - "I'm calling about (my|the|an old|your) <thing>."
    - "I( have| had|'ve got) a (question|problem|quick question) (about|with) (my|the) <thing>."
    - "I( need| want| would like|'d like) to (change|cancel|check|update|talk about) (my|the) <thing>."
    - "(can|could) you (hear me|hold on|confirm that|take a look|share your screen|tell me more|send me the <thing>)?"
    - "(is|was) (this|now|that) a good time?"
    - "do you have (a minute|the <thing>|any questions|anything to add)?"
    - "(that's|it's) all (set|done|sorted|booked|fine)( now| for you|)."
    - "let me (check|look into|pull up|find) (that|your <thing>)."
    - "I'll (be|get) (right back|back to you|in touch)."
    - "(how are you|how's it going|what's new|are you there|what do you think|where are you|did that work)?"
    - "we (received|sent|moved|approved|lost) (the|your) <thing>."
    - "please (hold|stay on the line|go ahead|call me back|take a seat|come in)."
    - "nice to (meet|talk to|hear from) you."
    - "you're (next|on mute|breaking up|right|up)."
    - "just (checking in|following up|returning your call|a quick one)."
  tail: [".", ".", ", <going_on>", ". <going_on>", " and I( work in <desk>|'m with <desk>| just joined|'ll be helping you| live in <city>|'m a customer)."]
  did: ["(said|says|thinks|mentioned|told me|wrote|promised|confirmed|reckons|heard) (that |)(the <thing> (is|was) (late|ready|wrong|fine|approved)|it's okay|we should wait|you called|they can't come)", "(called|left|arrived|quit|rang|stopped by|phoned|emailed|retired|agreed|signed|came over|texted me|was here|got married|moved out) (earlier|already|again|as well|in the end|)", "(is|was|will be|has been|isn't|might be) (out sick|on leave|in a meeting|running late|away|our new hire|in charge|handling the <thing>|at lunch|on the other line|joining us|on holiday)", "(will|can|should|is going to|wants to|needs to|has to) (take over|call you back|present|send the <thing>|drive|cover for me|look at the <thing>|pick it up)", "(has|had|knows about|owns|needs|sent|booked|handles|forgot) the <thing>"]
  do_to: ["(spoke|talked|was talking|was speaking|chatted|met|checked|work|had a call|had lunch|went there|am staying) with", "(spoke|talked|wrote|sent it|gave it|mentioned it|forwarded that|explained it|was talking|reached out|handed it) to", "(asked|told|called|emailed|saw|met|texted|invited|phoned|paid|know|thanked|reminded|messaged|hired|visited)", "(heard|got a call|got a message|got an email|borrowed it) from", "(am waiting|left a note|bought it|am calling|am covering|am looking) for"]
  after: ["", "", " (earlier|again|about it|about the <thing>|on the phone|in <desk>|from <desk>|first|already|before|as well|the other day|at work|just now|and it's fine)"]
  ask_name:
    - "(can|could|may) I (have|take|get|ask) your (full |first |last |)name( please|)?"
    - "(and |)what('s| is| was) (your|the|her|his|the patient's|the customer's) (full |first |last |)name( please| again| on the <thing>|)?"
    - "(and |)(who am I speaking (with|to)|who's calling( please|)|who is this|who shall I say is calling|who did you speak to|who is it for)?"
    - "(and |)(your|the) (name|surname|first name|last name)( please|)?"
    - "what name (is|was) (it|the <thing>) under?"
    - "please (say|state|tell me|confirm) your (full |first and last |)name."
  no_answer: ["(yes|yeah|sure|of course|okay|no|sorry|pardon|what|hold on|one moment|why|just a second|excuse me|hello|me|mine|nobody|no idea|I don't know|I forget|same as before|not sure|say again|certainly|my <relative>|<desk>|hang on|let me see|thanks|good question)(.|?)"]
  spelt_given: ["[{given name:spelt}]PERSON"]
  spelt_surname: ["[{surname:spelt}]PERSON"]
  spelled: ["(spelled|spelt|that's|that is|which is|it's spelled|you spell it|and that's spelled|I'll spell it,|like)"]
  # Generic drug names end in a stem that tells their class.
  drug: ["(a|ce|lo|me|pa|ti|va|ri|flu|clo|pra|dex|to|gli|ser|ben|na|e|o|su|ke|do|li)(ta|mo|ri|xi|to|na|ve|lo|me|si|ro|pi|)(pril|statin|olol|azole|mab|cillin|mycin|sartan|dipine|oxetine|azepam|tidine|profen|formin|cycline|floxacin|isone|codone|triptan|semide|parin|aline|amine|pentin|vir|done|caine|thiazide)"]
  acronym: ["(ETA|PDF|ID|PIN|FAQ|ATM|MRI|CV|KPI|ROI|SLA|API|URL|VPN|CEO|CFO|HR|PTO|RSVP|USB|GPS|SIM|SMS|ECG|CPR|APR|IOU|DOB|QA|PO|NDA|RFP|CRM|VAT|ICU|IV|CT|EBITDA|EPS|IPO|SKU|OTP|PR|TV|AC|DIY|GPA|SUV|MBA|PC)"]

patterns:
  # Introductions
  - "<greet>my name('s| is| is) <name><tail>"
  - "<greet>my name('s| is| is) <name><tail>"
  - "<greet>(my|the|her|his) (first|given|middle) name('s| is) <given>(.| and (my|the) (last name|surname|family name) is <surname>.)"
  - "<lead>(my |the |)(last name|surname|family name|maiden name)('s| is|,) <surname><tail>"
  - "<greet>(this is|this is|it's|you're speaking (with|to)|you've reached|you're through to) <person>( speaking| here| calling| again| from <desk>| from <brand>| with <brand>| at <brand>||)<tail>"
  - "<greet><name> (here|speaking)<tail>"
  - "<greet>(I'm|I am|I'm called|they call me|you can call me|call me|I go by|name's|the name is) <name><tail>"
  - "thank you for (calling|contacting|choosing) <brand>, (this is|my name is|you're speaking with) <given>( speaking|)<tail>"
  - "<lead>(it's|it should be|the <thing> is|I booked it|put it) (under|in the name of|under the name) (<full>|<surname>|<given>)<tail>"
  - "<lead>(this is|meet|I'm here with|I'm joined by|please welcome|say hello to|I'd like to introduce|that was) (my <relative>, |our guest, |my <relative> ||)<name><tail>"
  - "<lead>(a|some|this) (guy|woman|man|lady|girl|boy|customer|patient|student|colleague) (called|named|by the name of) <name> <did>."
  - "<lead>(her|his|their|my <relative>'s|the driver's|the baby's) name (is|was) <name><tail>"
  - "<lead>(the|our) (next|first|last) question (comes|is) from (the line of |)<full>( with <brand>| of <brand>|). please go ahead."
  # Addressing someone
  - "<hello>(,|) <addressed><tail>"
  - "<hello>(,|) <addressed><tail>"
  - "<thanks>(,|) <addressed><tail>"
  - "<thanks>(,|) <addressed><tail>"
  - "<nudge>(,|) <addressed><tail>"
  - "<nudge>(,|) <addressed><tail>"
  - "<lead><addressed>, <going_on>"
  - "<lead>(what do you think|are you there|can you hear me|is that right|how about you|does that help|any thoughts|is that okay|how are you), <addressed>?"
  # Talking of someone
  - "<lead>(I|we|she|he|they) <do_to> <person><after>."
  - "<lead>(I|we|she|he|they) <do_to> <person><after>."
  - "<lead>(I think |apparently |and then |but |because |if |when |||)<person> <did>."
  - "<lead>(my|our|her|his|your) <relative>(,|) <given>(,|) <did>."
  - "<lead>(can|could|may) I (speak (to|with)|talk to|leave a message for|get|reach|book in with) <person>( please|)?"
  - "<lead>(please |could you |can you |I'll |let's |let me |)(ask|tell|call|remind|copy|ping|email|transfer me to|connect me with|hand over to|check with|loop in|pass it to|turn it over to|thank|invite) <person><after>."
  - "<lead>(is|was) <person> (there|available|around|in|coming|home|on the call|still with us|okay|ready)?"
  - "<lead>(did|has|will|does|can|would|should) <person> (reply|know|agree|sign it|come|mind|get the <thing>|say why|ring you|join)?"
  - "<lead>(is this|is that|am I speaking (with|to)|are you|have you seen|do you know|do you remember|where's|who's|what about) <person>?"
  - "<lead>(that's|it's|I have|I found|we're at|I'm using|this is) <person>'s (<thing>|desk|idea|car|house|number|team|turn|birthday|phone)."
  - "<lead>(me and <given>|<given> and I|<given> and <other>|both <given> and <other>) (went|met|worked on it|agree|are going|will do it|talked)<after>."
  - "<lead>(we have|I asked|it was|that's|there's|thanks to|present are|we're waiting for|I'm bringing|send it to) <given>, <given2>(, <given3>|)(, [{given name4}]PERSON|)( and|, and| or) [{given name5}]PERSON."
  - "<lead>(the <thing> was (signed|approved|sent|opened|written)|I was (referred|helped|seen|treated)) by <person><after>."
  - "<lead>I have an appointment with <titled><after>."
  # Bare answers
  - "<ask_name> // <lead>(<name>|<name>|<surname>|it's <name>|that's <name>|that would be <name>)."
  - "<ask_name> // <lead>(<name>|<name>|<surname>|it's <name>)."
  - "<ask_name> // <no_answer>"
  - "(where (are you|do you live|are you flying to|was that)|which (city|town)( is it| are you in|)|what city)? // <lead>(in |near |)<city>."
  - "(which|what) (company|bank|provider|business)( is it| are you with|)? // <lead>(it's |)<brand>."
  - "(where (is it|are you|did you put it)|which (company|city)|who (is it|cares|knows)|how do you spell it)? // (<no_answer>|at home.|upstairs.|in the car.|online.|over there.|the same one.)"
  # Spelling
  - "<lead>(it's |my name is |the name is |last name |)<surname>, (<spelled> |)<spelt_surname><tail>"
  - "<lead>(it's |my name is |first name |)<given>, (<spelled> |)<spelt_given><tail>"
  - "(how do you spell (that|it|your name)|(can|could) you spell (that|it|your last name|the name)( for me| please|))? // <lead>(it's |)(<spelt_surname>|<spelt_given>)."
  # Places and businesses in the same kind of talk
  - "<lead>(I|we|they) (live in|moved to|flew to|drove to|grew up in|are based in|come from|landed in|stayed near|are calling from|work in|went back to) <city><after>."
  - "<lead>(I need|I'd like|is there|book) a (flight|train|bus|ticket|ride) from <city> to <city2>."
  - "<lead>(I|we|she) (work at|work for|shop at|bought it at|ordered from|switched to|have an account with|bank with|am insured with|ate at|stopped at|called|got it from|used to be with) <brand><after>."
  - "<lead>(I'm|we're|she's|he was|my <relative> is) (from|in|out in|over in|just outside|near|originally from|down in|living in|up in|north of) <city>(, <city2>||)<tail>"
  - "<lead>(it's|there's one|they have an office|the weather|our store|the school|a house|I was born) (in|near|around|outside) <city><after>."
  - "<lead>(are you|do you work|have you been|is your <relative>|I was|I've been|he's|we're all) (at|with) <brand>(.|?| for a while.| too?)"
  - "<lead><brand> (offers|pays for|sells|hired|laid off|charges|makes|bought|announced|covers|sent me|has a policy on) (it|that|people|the <thing>|everything|a lot)."
  - "<lead>(we|I) (flew to|live in|moved to|were in|are near) [(Ft.|Fort|Mt.|Mount|St.|Saint|Port|Lake) {surname}]GPE<after>."
  - "<lead>(I|we) (work for|hired|use|went with|interviewed at) [{surname} (&|and) (Sons|Co|Partners|Associates|Company)]ORG<after>."
  - "<lead>(I|we) (work for|hired|use|went with|interviewed at) [{surname} & {surname2}]ORG<after>."
  # The same frames with no name
  - "<hello>(,|) (<nobody>, |)<going_on>"
  - "<thanks>(, <nobody>| for (calling|waiting|holding|that|coming|asking|your help|the <thing>)|)(.|, <going_on>)"
  - "<nudge>(, <nobody>|)(.|, <going_on>)"
  - "<greet>(this is|it's|that's|I'm) (great|fine|urgent|ridiculous|sorry|ready|confused|new here|about the <thing>|<desk>|important|weird|awesome|frustrating|done|back|late|happy|stuck|okay|good|wrong|perfect|calling back|just me|busy|lost|curious|sure|home|unacceptable|brilliant)(.|, <going_on>)"
  - "<lead>(my|the|her|your) name( is| was|'s) (wrong|misspelled|missing|not on the <thing>|on the <thing>|spelled wrong|different now|correct|the same|already there|hard to say|changing|listed twice)."
  - "<lead>(I|we|she) <do_to> (someone|somebody|them|him|her|<desk>|my <relative>|the driver|an agent|support|everyone|people|management|nobody)<after>."
  - "<lead>(someone|my <relative>|the driver|everybody|<desk>|management|nobody|mom|dad) <did>."
  - "<lead>(can|could) I (speak to|talk to|get) (a manager|someone|an agent|<desk>|a human|support|help|a refund)( please|)?"
  - "<lead>(I take|I'm on|she takes|he was prescribed|they gave me|I stopped|I need a refill of|I'm allergic to|we'll start you on|are you still taking|the doctor gave her|I ran out of|they switched me to|have you tried) <drug>( and <drug>| for it| at night| with food| again||)."
  - "<lead><drug> (helps|didn't work|makes me dizzy|is cheaper|can cause that|was fine)."
  - "<lead>(what's|I need|send me|we got|I lost|can you check|do you have|we talked about|they want|I'm waiting for|it's on|ask about) (the|your|an|my|our|a new) <acronym><after>."
  - "<lead>(please (reply|call|send it)|I need it|do it) (ASAP|by EOD|FYI)."
