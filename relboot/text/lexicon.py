"""Closed lists of English words that the sentence splitter and the entity clean-up share."""


def word_set(words: str) -> frozenset[str]:
    """The words of a text. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in words.split())


# In lower case and without full stops.
LEGAL_FORMS = word_set("""
    inc incorporated corp corporation co cos ltd limited plc llc llp lp ag sa nv bv ab asa oy oyj spa gmbh kgaa
    pty pte bhd kk srl
""")

# Written before a name, with a full stop. In lower case.
SHORT_TITLES = word_set("""
    mr mrs ms messrs mme mlle dr drs prof rev fr hon gov sen sens rep reps pres gen lt col maj capt cmdr adm sgt cpl
    pvt brig supt det insp amb atty msgr
""")

SHORT_STATES = word_set("""
    Ala Ariz Ark Calif Cal Colo Conn Del Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss Mo Mont Neb Nebr Nev
    Okla Ore Oreg Pa Penn Tenn Tex Vt Va Wash Wis Wisc Wyo Ont Que Alta Sask
""")
DOTTED_STATES = word_set("N.H N.J N.M N.Y N.C N.D R.I S.C S.D W.Va D.C B.C")
STATE_CODES = word_set("""
    AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR
    PA RI SC SD TN TX UT VT VA WA WV WI WY BC ON QC NSW
""")
STATES = word_set("""
    Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Georgia Hawaii Idaho Illinois
    Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan Minnesota Mississippi Missouri Montana
    Nebraska Nevada New_Hampshire New_Jersey New_Mexico New_York North_Carolina North_Dakota Ohio Oklahoma Oregon
    Pennsylvania Rhode_Island South_Carolina South_Dakota Tennessee Texas Utah Vermont Virginia Washington
    West_Virginia Wisconsin Wyoming Puerto_Rico
    Alberta British_Columbia Manitoba New_Brunswick Newfoundland Nova_Scotia Ontario Quebec Québec Saskatchewan
    New_South_Wales Queensland South_Australia Tasmania Victoria Western_Australia
""")
COUNTRIES = word_set("""
    Afghanistan Albania Algeria Andorra Angola Argentina Armenia Australia Austria Azerbaijan Bahamas Bahrain
    Bangladesh Barbados Belarus Belgium Belize Benin Bermuda Bhutan Bolivia Bosnia Botswana Brazil Britain Brunei
    Bulgaria Burkina_Faso Burma Burundi Cambodia Cameroon Canada Chad Chile China Colombia Congo Costa_Rica Croatia
    Cuba Cyprus Czech_Republic Czechia Czechoslovakia Denmark Djibouti Dominican_Republic East_Germany Ecuador Egypt
    El_Salvador England Eritrea Estonia Ethiopia Fiji Finland France Gabon Gambia Germany Ghana Great_Britain Greece
    Greenland Guatemala Guinea Guyana Haiti Holland Honduras Hong_Kong Hungary Iceland India Indonesia Iran Iraq
    Ireland Israel Italy Ivory_Coast Jamaica Japan Jordan Kazakhstan Kenya Korea Kosovo Kuwait Kyrgyzstan Laos Latvia
    Lebanon Lesotho Liberia Libya Liechtenstein Lithuania Luxembourg Madagascar Malawi Malaysia Maldives Mali Malta
    Mauritania Mauritius Mexico Moldova Monaco Mongolia Montenegro Morocco Mozambique Myanmar Namibia Nepal
    Netherlands New_Zealand Nicaragua Niger Nigeria North_Korea North_Macedonia Northern_Ireland Norway Oman Pakistan
    Palestine Panama Papua_New_Guinea Paraguay Peru Philippines Poland Portugal Qatar Romania Russia Rwanda
    Saudi_Arabia Scotland Senegal Serbia Sierra_Leone Singapore Slovakia Slovenia Somalia South_Africa South_Korea
    South_Sudan Soviet_Union Spain Sri_Lanka Sudan Suriname Sweden Switzerland Syria Taiwan Tajikistan Tanzania
    Thailand Togo Tunisia Turkey Turkmenistan Uganda Ukraine United_Arab_Emirates United_Kingdom United_States Uruguay
    Uzbekistan Venezuela Vietnam Wales West_Germany Yemen Yugoslavia Zaire Zambia Zimbabwe
    U.S U.S.A US USA U.K UK UAE
""")

# Capitalised, one of these nearly always opens a sentence.
OPENERS = word_set("""
    The A An This That These Those There Here It Its He His She Her They Their We Our I You Your My But And Or Yet So
    However Meanwhile Moreover Also Although Though While When Where What Why How Who Which If As After Before Since
    Because Despite During Under In On At For From With Without By To Of Among Between According Some Many Most Both
    Each All Other Others Another Such No Not Now Then Today Yesterday Earlier Later Last Once One Several Following
    Prior Until Upon Instead Still Thus Terms Shares Analysts Mr Mrs Ms Dr Additionally Previously Currently Founded
    Based Born Is Are Was Were Do Does Did Please Over Through Unlike Like Even Only Separately
""")

# Without the months that are also given names.
CALENDAR = word_set("""
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February September October November December
""")

# No sentence or heading ends with one of these.
JOINING_WORDS = word_set("""
    a an the and or but nor of in on at to for from with by as into onto over under about between among than that which
    who whose is are was were be been has have had will would its his her their our said says not de van von &
""")

# Nouns that stand before a person's name, and are no part of it. In lower case.
TITLES = word_set("""
    chairman chairwoman chairperson chair president ceo cfo coo cto executive officer director founder cofounder
    co-founder owner manager secretary treasurer minister premier chancellor governor senator mayor ambassador
    commissioner spokesman spokeswoman spokesperson analyst economist editor publisher professor coach leader chief
    head partner counsel attorney controller congressman congresswoman representative
""")


def is_state(name: str) -> bool:
    """A state or province, in full or as news and addresses shorten it."""
    bare = name.replace(" .", ".").removesuffix(".")
    return bare in STATES or bare in SHORT_STATES or bare in DOTTED_STATES or name in STATE_CODES


def is_region(name: str) -> bool:
    """What may follow a city's name and a comma."""
    return is_state(name) or name.removesuffix(".") in COUNTRIES


def is_legal_form(word: str) -> bool:
    """Inc, Corp., S.A., plc and the like; not the "Spa" of a hotel or the "limited" of a sentence."""
    bare = word.replace(".", "").lower()
    return bare in LEGAL_FORMS and word != "Spa" and (word[0].isupper() or bare in ("plc", "inc", "ltd", "corp"))
