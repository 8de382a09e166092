"""Models that are drawn with plates.

A variable's subscripts name its plates, outermost first: x_ij lies in plate j, inside plate i.
"""

from typing import Literal, NamedTuple

# "either" is a root outside the plates, which a problem may treat as "hidden" or as "fixed".
Kind = Literal["seen", "hidden", "fixed", "either"]


class Variable(NamedTuple):
    name: str
    kind: Kind
    at: tuple[float, float]
    meaning: str = ""  # none for a hyperparameter, which is described by its child
    parents: str = ""  # with spaces between them
    optional: bool = False

    @property
    def letter(self) -> str:
        return self.name.partition("_")[0]

    @property
    def plates(self) -> str:
        return self.name.partition("_")[2]


class Diagram(NamedTuple):
    title: str
    setting: str
    variables: tuple[Variable, ...]  # parents first


def _diagram(title: str, setting: str, *variables: Variable) -> Diagram:
    return Diagram(title, setting, variables)


def _prior(name: str, at: tuple[float, float]) -> Variable:
    return Variable(name, "fixed", at, optional=True)


_V = Variable
_NOISE = "the noise level"

ONE_PLATE = (
    _diagram(
        "A sensitive question",
        "A survey puts a yes-or-no question to $N$ people, who do not always tell the truth.",
        _prior("alpha", (0, 0)),
        _V("theta", "hidden", (1, 0), "the share of true yeses in the population", "alpha"),
        _V("epsilon", "either", (2, 0), "the chance of a lie"),
        _V("z_i", "hidden", (1, 1), "the truth about person $i$", "theta"),
        _V("x_i", "seen", (2, 1), "that person's reply", "z_i epsilon"),
    ),
    _diagram(
        "Bayesian linear regression",
        "A linear model predicts an output from an input in each of $N$ cases.",
        _prior("alpha", (0, 0)),
        _V("w", "hidden", (1, 0), "the weights", "alpha"),
        _V("sigma", "either", (2, 1), _NOISE),
        _V("x_i", "seen", (0, 1), "the input of case $i$"),
        _V("y_i", "seen", (1, 1), "its output", "x_i w sigma"),
    ),
    _diagram(
        "A variational autoencoder",
        "A decoder network turns a code into an image, for each of $N$ images.",
        _prior("lambda", (0, 0)),
        _V("theta", "hidden", (1, 0), "the weights of the decoder", "lambda"),
        _V("z_i", "hidden", (0, 1), "the code of image $i$"),
        _V("y_i", "seen", (2, 1), "its class label", optional=True),
        _V("x_i", "seen", (1, 1), "the image itself", "z_i y_i theta"),
    ),
    _diagram(
        "Probabilistic principal components",
        "Each of $N$ points lies near a subspace of low dimension.",
        _V("W", "hidden", (1, 0), "the directions that span the subspace"),
        _V("mu", "either", (2, 0), "the mean of the points", optional=True),
        _V("sigma", "either", (2, 1), _NOISE),
        _V("z_i", "hidden", (0, 1), "the coordinates of point $i$ in the subspace"),
        _V("x_i", "seen", (1, 1), "the point itself", "z_i W mu sigma"),
    ),
    _diagram(
        "Two screening tests",
        "Each of $N$ patients takes two imperfect tests for one disease.",
        _prior("alpha", (0, 0)),
        _V("pi", "hidden", (1, 0), "the prevalence of the disease", "alpha"),
        _V("epsilon", "either", (3, 1), "the error rate of the second test", optional=True),
        _V("d_i", "hidden", (1, 1), "whether patient $i$ has the disease", "pi"),
        _V("x_i", "seen", (0, 1), "the result of the first test", "d_i"),
        _V("y_i", "seen", (2, 1), "the result of the second", "d_i epsilon"),
    ),
    _diagram(
        "An uncertain dose",
        "In each of $N$ trials, a dose is measured with error and the response is recorded.",
        _V("sigma", "either", (0, 0), "the size of the measurement error", optional=True),
        _V("mu", "either", (1, 0), "the mean dose"),
        _V("beta", "hidden", (2, 0), "the effect of one unit of dose"),
        _V("z_i", "hidden", (1, 1), "the true dose in trial $i$", "mu"),
        _V("x_i", "seen", (0, 1), "the measured dose", "z_i sigma"),
        _V("y_i", "seen", (2, 1), "the response", "z_i beta"),
    ),
    _diagram(
        "A spam filter",
        "A filter is trained on $N$ labelled messages.",
        _prior("alpha", (-1, 0)),
        _prior("beta", (2, 0)),
        _V("pi", "hidden", (0, 0), "the share of spam", "alpha"),
        _V("theta", "hidden", (1, 0), "the word frequencies of the two classes", "beta"),
        _V("y_i", "seen", (0, 1), "the label of message $i$", "pi"),
        _V("x_i", "seen", (1, 1), "its words", "y_i theta"),
    ),
    _diagram(
        "Failing pumps",
        "A plant counts the failures of each of its $N$ pumps.",
        _V("alpha", "either", (-1, 1), "the shape of the distribution of failure rates"),
        _V("beta", "hidden", (0, 0), "the scale of that distribution"),
        _V("lambda_i", "hidden", (0, 1), "the failure rate of pump $i$", "alpha beta"),
        _V("t_i", "seen", (2, 1), "its running time", optional=True),
        _V("x_i", "seen", (1, 1), "its number of failures", "lambda_i t_i"),
    ),
)

TWO_PLATES = (
    _diagram(
        "A mixture of Gaussians",
        "Each of $N$ points comes from one of $K$ Gaussian clusters.",
        _prior("alpha", (-1, 0)),
        _V("pi", "hidden", (0, 0), "the shares of the clusters", "alpha"),
        _V("mu_k", "hidden", (1, 0), "the mean of cluster $k$"),
        _V("Sigma_k", "hidden", (2, 0), "its covariance", optional=True),
        _V("z_i", "hidden", (0, 1), "the cluster of point $i$", "pi"),
        _V("x_i", "seen", (1, 1), "the point itself", "z_i mu_k Sigma_k"),
    ),
    _diagram(
        "Pupils in schools",
        "A test is taken by $M$ pupils in each of $N$ schools.",
        _V("mu", "hidden", (0, 0), "the national mean score"),
        _V("tau", "either", (-1, 1), "the spread between schools"),
        _V("sigma", "either", (1, 0), "the spread within a school"),
        _V("theta_i", "hidden", (0, 1), "the true mean of school $i$", "mu tau"),
        _V("h_ij", "seen", (2, 1), "the hours of study of its pupil $j$", optional=True),
        _V("y_ij", "seen", (1, 1), "the score of its pupil $j$", "theta_i h_ij sigma"),
    ),
    _diagram(
        "One topic for each document",
        "Each of $N$ documents has a single topic and $M$ words.",
        _prior("alpha", (-1, 0)),
        _prior("beta", (2, 0)),
        _V("pi", "hidden", (0, 0), "the shares of the topics", "alpha"),
        _V("phi", "hidden", (1, 0), "the word frequencies of all the topics", "beta"),
        _V("z_i", "hidden", (0, 1), "the topic of document $i$", "pi"),
        _V("w_ij", "seen", (1, 1), "its word number $j$", "z_i phi"),
    ),
    _diagram(
        "Growth curves",
        "Each of $N$ saplings is measured $M$ times.",
        _V("mu", "hidden", (0, 0), "the typical rate of growth"),
        _V("sigma", "either", (1, 0), _NOISE),
        _V("s_i", "seen", (-1, 1), "the soil quality at sapling $i$", optional=True),
        _V("g_i", "hidden", (0, 1), "the rate of growth of sapling $i$", "mu s_i"),
        _V("t_ij", "seen", (2, 1), "its age at measurement $j$"),
        _V("y_ij", "seen", (1, 1), "its measured height then", "g_i t_ij sigma"),
    ),
    _diagram(
        "Which features matter?",
        "A regression on $N$ cases has $K$ weights, and each weight has a scale of its own.",
        _prior("beta", (-1, 0)),
        _V("sigma", "either", (2, 1), _NOISE),
        _V("tau_k", "hidden", (0, 0), "the scale of weight $k$", "beta"),
        _V("w_k", "hidden", (1, 0), "the weight itself", "tau_k"),
        _V("x_i", "seen", (0, 1), "the features of case $i$"),
        _V("y_i", "seen", (1, 1), "its output", "x_i w_k sigma"),
    ),
    _diagram(
        "A mixture of experts",
        "For each of $N$ inputs, a gate picks one of $K$ experts to produce the output.",
        _prior("alpha", (2, 0)),
        _V("v", "either", (0, 0), "the weights of the gate"),
        _V("w_k", "hidden", (1, 0), "the weights of expert $k$", "alpha"),
        _V("x_i", "seen", (0.5, 1.7), "input number $i$"),
        _V("z_i", "hidden", (0, 1), "the expert picked for it", "x_i v"),
        _V("y_i", "seen", (1, 1), "the output", "x_i z_i w_k"),
    ),
    _diagram(
        "Labels from a crowd",
        "Each of $N$ photographs is labelled by $M$ volunteers, recruited afresh each time.",
        _V("pi", "either", (0, 0), "the shares of the classes"),
        _V("rho", "hidden", (2, 0), "the typical skill of a volunteer"),
        _V("z_i", "hidden", (0, 1), "the true class of photograph $i$", "pi"),
        _V("s_ij", "hidden", (2, 1), "the skill of its volunteer $j$", "rho"),
        _V("y_ij", "seen", (1, 1), "the label that this volunteer gives", "z_i s_ij"),
    ),
    _diagram(
        "Notes in a chord",
        "In each of $N$ recordings, any of $K$ notes may be sounding.",
        _prior("alpha", (-1, 0)),
        _V("pi", "hidden", (0, 0), "the chance that a note sounds", "alpha"),
        _V("W", "either", (1, 0), "the spectra of all the notes"),
        _V("sigma", "either", (2, 1), _NOISE, optional=True),
        _V("z_ik", "hidden", (0, 1), "whether note $k$ sounds in recording $i$", "pi"),
        _V("x_i", "seen", (1, 1), "the spectrum of recording $i$", "z_ik W sigma"),
    ),
    _diagram(
        "Patches of a scan",
        "Each of $N$ scans is cut into $M$ patches, but only the whole scan has a label.",
        _prior("alpha", (0, 0)),
        _V("w", "hidden", (1, 0), "the weights of a detector", "alpha"),
        _V("epsilon", "either", (2, 0), "the chance of a wrong label", optional=True),
        _V("x_ij", "seen", (0, 1), "patch $j$ of scan $i$"),
        _V("z_ij", "hidden", (1, 1), "whether that patch shows damage", "x_ij w"),
        _V("y_i", "seen", (2, 1), "the label of scan $i$", "z_ij epsilon"),
    ),
    _diagram(
        "Looking for newts",
        "Each of $N$ ponds is searched for newts on $M$ visits.",
        _V("psi", "hidden", (0, 0), "how readily newts settle in a pond"),
        _V("rho", "either", (1, 0), "how easily they are spotted"),
        _V("a_i", "seen", (-1, 1), "the area of pond $i$", optional=True),
        _V("z_i", "hidden", (0, 1), "whether newts live in pond $i$", "psi a_i"),
        _V("t_ij", "seen", (2, 1), "the length of visit $j$", optional=True),
        _V("y_ij", "seen", (1, 1), "whether any are seen on visit $j$", "z_i t_ij rho"),
    ),
)

THREE_PLATES = (
    _diagram(
        "Latent Dirichlet allocation",
        "Each of $N$ documents has $M$ words and its own blend of $K$ topics.",
        _V("alpha", "either", (0, 0)),
        _V("beta", "either", (1, 0)),
        _V("phi_k", "hidden", (2, 0), "the word frequencies of topic $k$", "beta"),
        _V("theta_i", "hidden", (0, 1), "the blend of document $i$", "alpha"),
        _V("z_ij", "hidden", (1, 1), "the topic of its word number $j$", "theta_i"),
        _V("w_ij", "seen", (2, 1), "the word itself", "z_ij phi_k"),
    ),
    _diagram(
        "Reviews and their stars",
        "Each of $N$ reviews has $M$ words, drawn from $K$ topics, and a rating.",
        _V("eta", "either", (-1, 2), "the effects of the topics on a rating"),
        _prior("beta", (1, 0)),
        _V("phi_k", "hidden", (2, 0), "the word frequencies of topic $k$", "beta"),
        _V("theta_i", "hidden", (0, 1), "the blend of topics in review $i$"),
        _V("z_ij", "hidden", (1, 1), "the topic of its word number $j$", "theta_i"),
        _V("w_ij", "seen", (2, 1), "the word itself", "z_ij phi_k"),
        _V("y_i", "seen", (0, 2), "the rating of review $i$", "z_ij eta"),
    ),
    _diagram(
        "Who is speaking?",
        "Each of $N$ clips has $M$ frames of sound, all from one of $K$ speakers.",
        _prior("alpha", (-1, 0)),
        _V("pi", "hidden", (0, 0), "the speakers' shares of the clips", "alpha"),
        _V("mu_k", "hidden", (1, 0), "the mean sound of speaker $k$"),
        _V("Sigma_k", "hidden", (2, 0), "its covariance", optional=True),
        _V("z_i", "hidden", (0, 1), "the speaker of clip $i$", "pi"),
        _V("x_ij", "seen", (1, 1), "its frame number $j$", "z_i mu_k Sigma_k"),
    ),
    _diagram(
        "Two kinds of test",
        "Each of $N$ patients gives $M$ blood samples and takes $K$ breathing tests.",
        _V("sigma", "either", (0, 0), "the noise in a blood sample"),
        _V("mu", "hidden", (1, 0), "the typical severity of the illness"),
        _V("tau", "either", (2, 0), "the noise in a breathing test"),
        _V("h_i", "hidden", (1, 1), "the severity for patient $i$", "mu"),
        _V("x_ij", "seen", (0, 1), "the result of blood sample $j$", "h_i sigma"),
        _V("e_ik", "hidden", (3, 1), "the effort made in breathing test $k$", optional=True),
        _V("y_ik", "seen", (2, 1), "the result of breathing test $k$", "h_i e_ik tau"),
    ),
    _diagram(
        "Kinds of shopper",
        "Each of $N$ shoppers is of one of $K$ kinds, and is shown $M$ offers.",
        _prior("beta", (2, 0)),
        _V("pi", "either", (0, 0), "the shares of the kinds"),
        _V("w_k", "hidden", (1, 0), "the tastes of kind $k$", "beta"),
        _V("a_i", "seen", (-1, 1), "the age of shopper $i$", optional=True),
        _V("z_i", "hidden", (0, 1), "the kind of shopper $i$", "pi a_i"),
        _V("x_ij", "seen", (2, 1), "offer number $j$ to that shopper"),
        _V("y_ij", "seen", (1, 1), "whether it is taken", "z_i x_ij w_k"),
    ),
    _diagram(
        "Land seen from above",
        "Each of $N$ aerial photographs has $M$ patches, and each patch shows one of $K$ terrains.",
        _V("alpha", "either", (0, 0)),
        _V("mu_k", "hidden", (1.5, 0), "the mean colour of terrain $k$"),
        _V("sigma_k", "hidden", (2.5, 0), "the spread of its colour", optional=True),
        _V("theta_i", "hidden", (0, 1), "the blend of terrains in photograph $i$", "alpha"),
        _V("z_ij", "hidden", (1, 1), "the terrain of its patch $j$", "theta_i"),
        _V("x_ij", "seen", (2, 1), "the colour of that patch", "z_ij mu_k sigma_k"),
    ),
    _diagram(
        "Letters and fonts",
        "Each of $N$ images shows one of $K$ letters in one of $M$ fonts.",
        _V("pi", "either", (-1, 1), "the frequencies of the letters"),
        _V("rho", "either", (3, 1), "the frequencies of the fonts"),
        _V("mu_k", "hidden", (1, 0), "the outline of letter $k$"),
        _V("phi_j", "hidden", (2, 0), "the style of font $j$"),
        _V("c_i", "hidden", (0, 1), "the letter in image $i$", "pi"),
        _V("f_i", "hidden", (2, 1), "its font", "rho"),
        _V("x_i", "seen", (1, 1), "the image itself", "c_i f_i mu_k phi_j"),
    ),
    _diagram(
        "Skills behind a quiz",
        "Each of $N$ students may have any of $K$ skills, and gets $M$ questions of their own.",
        _prior("alpha", (-1, 0)),
        _V("pi", "hidden", (0, 0), "the chance of having a skill", "alpha"),
        _V("epsilon", "either", (1, 0), "the chance of a careless slip"),
        _V("s_ik", "hidden", (0, 1), "whether student $i$ has skill $k$", "pi"),
        _V("q_ij", "seen", (2, 1), "that student's question number $j$"),
        _V("y_ij", "seen", (1, 1), "whether it is answered correctly", "s_ik q_ij epsilon"),
    ),
)
