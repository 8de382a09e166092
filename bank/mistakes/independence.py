"""Mistakes in reading independence and blankets."""

from pgmquiz.bank.mistakes import NamedMistake

OBSERVED_COLLIDER_BLOCKS = NamedMistake(
    "observed-collider-blocks",
    "<Observing a node blocks a chain or a fork|An observed head-to-tail or tail-to-tail node "
    "blocks its path>, but <it opens a collider|observing a head-to-head node opens it>.",
)
UNOBSERVED_COLLIDER_OPEN = NamedMistake(
    "unobserved-collider-open",
    "A <collider> blocks its path unless it, or one of its descendants, is observed.",
)
IGNORE_DESCENDANTS = NamedMistake(
    "ignore-descendants",
    "A <collider> is also opened when one of its descendants is observed, on the path or off it.",
)
FIRST_BLOCKED_PATH = NamedMistake(
    "first-blocked-path",
    "One blocked path is not enough. Every path must be blocked, and here one is open.",
)
FOLLOW_ARROWS_ONLY = NamedMistake(
    "follow-arrows-only",
    "A path may run against the arrows. Two nodes with a common cause are linked through it.",
)
NO_ARROW_INDEPENDENT = NamedMistake(
    "no-arrow-independent",
    "Nodes need no arrow between them to be dependent. Influence passes along "
    "<an unobserved chain|a directed path with nothing observed on it>.",
)
ANY_PATH_CONNECTS = NamedMistake(
    "any-path-connects",
    "A path carries nothing past a <chain or fork|head-to-tail or tail-to-tail> node that is "
    "observed.",
)
CONDITIONAL_IMPLIES_MARGINAL = NamedMistake(
    "conditional-implies-marginal",
    "That treats the two as independent outright. They are independent only once the node "
    "between them is known.",
)
EVIDENCE_ONLY_SEPARATES = NamedMistake(
    "evidence-only-separates",
    "Part of the evidence would separate them, but the rest opens a path. Judge the observed "
    "set as a whole.",
)
OMIT_COPARENTS = NamedMistake(
    "omit-coparents",
    "That takes only the parents and children. A child's other parents share its table, so they "
    "matter too.",
    safe=True,
)
ADD_GRANDCHILDREN = NamedMistake(
    "add-grandchildren",
    "That takes in a child's children. Once the child is known, they add nothing.",
)
SIBLINGS_AS_COPARENTS = NamedMistake(
    "siblings-as-coparents",
    "That takes in the other children of a parent. What matters is the other parents of a child.",
)
OMIT_CHILDREN = NamedMistake(
    "omit-children",
    "That uses only the node's own table. Its children are evidence about it, so their tables "
    "count too.",
)
KEEP_BLANKET_TABLES = NamedMistake(
    "keep-blanket-tables",
    "That keeps a factor for every node of the blanket. A factor that does not mention the node "
    "in question is the same for each of its values, and cancels.",
)
MINIMAL_IS_SMALLEST = NamedMistake(
    "minimal-is-smallest",
    "That set separates them and has no node to spare, so it is minimal. But a different set does "
    "the job with fewer nodes.",
)
CLUE_BLOCKS = NamedMistake(
    "clue-blocks",
    "That treats a clue about the middle node as the node itself. "
    "<A chain or a fork|A head-to-tail or tail-to-tail path> is blocked only when its middle node "
    "is observed.",
)
MISREAD_ARROWS = NamedMistake(
    "misread-arrows",
    "That reads the arrows backwards. Both leave <the middle node of a fork|a tail-to-tail node>, "
    "and both enter <the middle node of a collider|a head-to-head node>.",
)
MARGINAL_IMPLIES_CONDITIONAL = NamedMistake(
    "marginal-implies-conditional",
    "Two variables that are independent outright can be dependent once a third is known.",
)
ONE_VALUE_ENOUGH = NamedMistake(
    "one-value-enough",
    "The test passes for some values of the given variable, but it must pass for all of them.",
)
UNBLOCKED_MEANS_DEPENDENT = NamedMistake(
    "unblocked-means-dependent",
    "The graph does not guarantee this independence, but it does not forbid it. Here the numbers "
    "decide.",
)
ASSUME_INDEPENDENCE = NamedMistake(
    "assume-independence",
    "That multiplies the two marginals, which is right only if the variables are independent.",
)
