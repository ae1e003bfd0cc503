"""One model-written network in each format, with parents of unequal size so that order shows."""

import numpy as np

#: P(Rash | Drug, Dose)
RASH = np.array(
    [[[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]], [[0.01, 0.99], [0.02, 0.98], [0.04, 0.96]]],
)

BIF = """network ward {
}
variable Drug {
  type discrete [ 2 ] { yes, no };
}
variable Dose {
  type discrete [ 3 ] { low, mid, high };
}
variable Rash {
  type discrete [ 2 ] { yes, no };
}
probability ( Drug ) {
  table 0.25, 0.75;
}
probability ( Dose ) {
  table 0.5, 0.375, 0.125;
}
probability ( Rash | Drug, Dose ) {
  (yes, low) 0.1, 0.9;
  (no, low) 0.01, 0.99;
  (yes, mid) 0.2, 0.8;
  (no, mid) 0.02, 0.98;
  (yes, high) 0.3, 0.7;
  (no, high) 0.04, 0.96;
}
"""

XMLBIF = """<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3"><NETWORK><NAME>ward</NAME>
<VARIABLE TYPE="nature"><NAME>Drug</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE><NAME>Dose</NAME><OUTCOME>low</OUTCOME><OUTCOME>mid</OUTCOME><OUTCOME>high</OUTCOME>
</VARIABLE>
<VARIABLE TYPE="nature"><NAME>Rash</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME>
<PROPERTY>position = (40, 200)</PROPERTY></VARIABLE>
<DEFINITION><FOR>Drug</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>Dose</FOR><TABLE>0.5 0.375 0.125</TABLE></DEFINITION>
<DEFINITION><FOR>Rash</FOR><GIVEN>Drug</GIVEN><GIVEN>Dose</GIVEN>
<TABLE>0.1 0.9 0.2 0.8 0.3 0.7 <!-- and
without the drug -->
0.01 0.99 0.02 0.98 0.04 0.96</TABLE></DEFINITION>
</NETWORK></BIF>
"""

XDSL = """<?xml version="1.0" encoding="UTF-8"?>
<smile version="1.0" id="ward"><nodes>
<cpt id="Drug"><state id="yes"/><state id="no"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="Dose"><state id="low"/><state id="mid"/><state id="high"/>
<probabilities>0.5 0.375 0.125</probabilities></cpt>
<cpt id="Rash"><state id="yes"/><state id="no"/><parents>Drug Dose</parents>
<probabilities>0.1 0.9 0.2 0.8 0.3 0.7
0.01 0.99 0.02 0.98 0.04 0.96</probabilities></cpt>
</nodes><extensions><genie version="1.0" name="Ward rashes"><comment>For a test</comment>
<node id="Rash"><name>Skin rash</name><position>40 200 120 240</position>
<comment>Look at\\nthe trunk</comment></node>
</genie></extensions></smile>
"""

NET = """net { label = "Ward rashes"; HR_Desc = "For a test"; }
node Drug { states = ("yes" "no"); position = (0 200); }
discrete node Dose { states = ("low" "mid" "high"); }
node Rash {
  label = "Skin rash"; HR_Desc = "Look at\\nthe trunk";
  states = ("yes" "no"); position = (40 0);
}
potential (Drug) { data = (0.25 0.75); }
potential (Dose |) { data = (0.5 0.375 0.125); }
potential (Rash | Drug Dose) {
  data = (((0.1 0.9) (0.2 0.8) (0.3 0.7))  % Drug = "yes; {
          ((0.01 0.99) (0.02 0.98) (0.04 0.96)));
}
"""

DNE = """// ~->[DNET-1]->~
bnet Ward {
title = "Ward rashes"; comment = "For a test";
visual V1 { nodefont = font {shape= "Arial"; size= 9;}; };
node Drug { kind = NATURE; discrete = TRUE; states = (yes, no); probs = (0.25, 0.75); };
node Dose { states = (low, mid, high); parents = (); probs = (0.5, 0.375, 0.125); };
node Rash {
  states = (yes, no); parents = (Drug, Dose);
  probs = // yes no
    (((0.1, 0.9), (0.2, 0.8), (0.3, 0.7)),  // yes ;
     ((0.01, 0.99), (0.02, 0.98), (0.04, 0.96)));
  title = "Skin\\nrash"; comment = "Look \\
    at\\nthe trunk";
  visual V1 { center = (40, 200); };
  };
};
"""

PGMX = """<?xml version="1.0" encoding="UTF-8"?>
<ProbModelXML formatVersion="0.2.0"><ProbNet type="BayesianNetwork"><Variables>
<Variable name="Drug" type="finiteStates" role="chance">
<States><State name="yes"/><State name="no"/></States></Variable>
<Variable name="Dose" type="finiteStates" role="chance">
<States><State name="low"/><State name="mid"/><State name="high"/></States></Variable>
<Variable name="Rash" type="finiteStates" role="chance"><Coordinates x="40" y="200"/>
<Comment><![CDATA[Look at
the trunk]]></Comment>
<AdditionalProperties><Property name="Title" value="Skin rash"/></AdditionalProperties>
<States><State name="yes"/><State name="no"/></States></Variable>
</Variables><Links>
<Link directed="true"><Variable name="Drug"/><Variable name="Rash"/></Link>
</Links><Potentials>
<Potential type="Table"><Variables><Variable name="Drug"/></Variables>
<Values>0.25 0.75</Values></Potential>
<Potential type="Table"><Variables><Variable name="Dose"/></Variables>
<Values>0.5 0.375 0.125</Values></Potential>
<Potential type="Table" role="conditionalProbability">
<Variables><Variable name="Rash"/><Variable name="Drug"/><Variable name="Dose"/></Variables>
<Values>0.1 0.9 0.01 0.99
0.2 0.8 0.02 0.98
0.3 0.7 0.04 0.96</Values></Potential>
</Potentials></ProbNet></ProbModelXML>
"""

SAMPLES = {".bif": BIF, ".xml": XMLBIF, ".xdsl": XDSL, ".net": NET, ".dne": DNE, ".pgmx": PGMX}


def changed(ending, old, new):
    assert old in SAMPLES[ending]
    return SAMPLES[ending].replace(old, new, 1)


def between(text, start, end):
    """From the last `start` up to and including the next `end`."""
    first = text.rindex(start)
    return text[first : text.index(end, first) + len(end)]
