"""What a spreadsheet makes of 5/11, 1/45 or 5:11, as it saves that in several languages."""

import re

_MONTH = (
    "(?:jan|feb|f[eé]v|m[aä]r|mrz|apr|avr|abr|ma[iy]|ju[nil]|aug|ao[uû]|ago|sep|set|o[ck]t|out|nov"
    r"|d[eé][cz]|dic|ene|oca|şub|nis|haz|tem|ağu|eyl|eki|kas|ara)[^\W\d]*\.?"
)
DATE = re.compile(
    r"(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)?\d\d)"
    r"(?:[ T]\d\d?:\d\d\S*(?: [AP]M)?)?"
    rf"|\d\d?\.?[- /]?{_MONTH}(?:[- /]\d+)?|{_MONTH}[- /]\d+(?:,? \d+)?|\d\d?:\d\d:\d\d(?: [AP]M)?",
    re.IGNORECASE,
)
