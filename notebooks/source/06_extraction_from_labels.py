# /// lesson
# part = "Stealing a model"
# question = "Can a model be copied from its labels alone?"
# minutes = 70
# builds_on = ["00"]
# lecture_minutes = 45
# show = "the map with twelve queries. Let the class choose each query."
# misconception = """
#   that labels determine only the points between queries with the same label. They also determine
#   the points beyond an approved query, as seen from a refused one.
# """
# discussion = """
#   the queries lie unusually close to the decision boundary, and about half of them are approved.
#   The attacker can hide this by stopping early, by using many accounts, or by mixing in ordinary
#   applications. A fraudster needs only one or two digits, because she can choose an application
#   that lies well inside the approved side of her copy.
# """
# ///

# %% [markdown] tags=["slide"]
# # 06 · Extraction from labels
#
# A lender's website tells you at once whether you would get a loan, and it says only yes or no. The
# model behind it is a trade secret, because a rival could use it, and a fraudster could work out
# which false statements would get her a loan. **How much of the model do its decisions reveal?**
#
# Copying a model by sending it inputs, or **queries**, is called **model extraction**. After this
# lesson you will be able to:
#
# - deduce decisions of a linear classifier that nobody has asked for;
# - locate the points at which its decision changes, with few queries;
# - copy the classifier from those points, and calculate how many queries that takes.
#
# *{{time}} You need only {{builds_on}} and basic linear algebra.*

# %% [markdown]
# ## The victim and the threat model
#
# Our victim, the lender, describes each applicant by a vector $x$ of $p$ features, such as her age
# and the duration of the loan. It decides with a linear classifier.

# %% [markdown] tags=["slide"]
# > **Definition (Linear classifier).** A linear classifier with weights $w \ne 0$ and intercept $c$
# > computes the **score**
# >
# > $$f(x) = w \cdot x + c.$$
# >
# > Its **label** is $y = +1$ (approved) if $f(x) \ge 0$, and $y = -1$ (refused) otherwise. The
# > points with $f(x) = 0$ form the **decision boundary**, which is a line for two features, a plane
# > for three, and a **hyperplane** in general.

# %% [markdown] tags=["subslide"]
# | The attacker | |
# |---|---|
# | **knows** | the $p$ features and that the model is linear, but neither its weights nor its training set |
# | **can** | submit any vector $x$, real or invented, and see its label but not its score |
# | **wants** | a copy that gives every point the same label as the lender does, from few queries |

# %% [markdown]
# An attacker who sees only a model's outputs has **black-box** access. Our threat model is generous
# to her, because a real form accepts only whole months, rejects a negative age, and may notice a
# hundred applications from one person. Such limits make the attacks of lessons 06 to 08 more
# expensive and less exact than they are here.
#
# The next cell trains a logistic regression, which is a linear classifier, on the German Credit
# data set of 1,000 loans. This first lender predicts poorly, because it uses only two features, but
# we can draw its decision boundary.

# %% tags=["subslide"]
from privlab.explorers import extraction_from_labels as explore
from privlab.extraction import train_lender

small_lender = train_lender(features=["duration", "age"])
explore.the_lender(small_lender)

# %% [markdown]
# From now on the features are **standardized**, so that 0 is the average and one unit is a standard
# deviation, which is about 12 months of duration or 11 years of age. We call the square in which
# both features lie between $-3$ and 3 the *map*.
#
# ## Deducing labels without asking
#
# Each label that the attacker receives rules out all the classifiers that would have decided
# otherwise. If the remaining classifiers agree about a new point, she need not ask about it.

# %% [markdown] tags=["slide"]
# > **Definition (Known yes, known no).** A linear classifier is **consistent** with the attacker's
# > queries if it gives each of them the label that the lender gave. A point is **known yes** if
# > every consistent classifier approves it, and **known no** if every one refuses it. Otherwise the
# > point is *unknown*.

# %% [markdown]
# To find such points, take any two points $z_1$ and $z_2$. Every point of the line through them has
# the form $(1 - t) z_1 + t z_2$, and lies between them when $0 \le t \le 1$. We compute its score,
# and split the intercept as $c = (1 - t) c + t c$:
#
# $$f\big((1 - t) z_1 + t z_2\big) = (1 - t)(w \cdot z_1 + c) + t (w \cdot z_2 + c) = (1 - t) f(z_1) + t f(z_2).$$
#
# If both points are approved and $0 \le t \le 1$, then neither term on the right is negative, so
# the whole segment between them is known yes. Repeating this argument fills the **convex hull** of
# the approved queries, which is the set of all their weighted averages. For three points, it is the
# triangle with those corners. The convex hull of the refused queries is likewise known no.

# %% [markdown] tags=["subslide"]
# In the next explorer, the lender has approved three queries and refused three. Each orange line is
# the decision boundary of a consistent classifier.
#
# **Predict.** Is any point *outside* the two dotted triangles known? Decide on an answer, and then
# draw more lines.

# %% tags=["subslide"]
explore.possible_lines(small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Yes, the known regions cover about 40% of the map, which is much more than the triangles. Every
# consistent line must pass between the two triangles, so it cannot enter the area behind one
# triangle, as seen from the other.
#
# {{reveal explorer.at(count=80)}}
#
# </details>

# %% [markdown]
# The same formula explains this. Let $z_1$ be refused and $z_2$ approved, and take $t > 1$, which
# gives a point beyond $z_2$. Both $1 - t$ and $f(z_1)$ are now negative, so their product is
# positive. The term $t f(z_2)$ is not negative either, and the point is therefore known yes.

# %% [markdown] tags=["subslide"]
# > **Example (Ana and Ben).** A lender has the secret score $f(x) = x_1 + 2 x_2 - 19$, where $x_1$
# > and $x_2$ are the two features. It refuses Ana at $(2, 1)$ and approves Ben at $(8, 7)$.
# >
# > With $t = 2$ we reach $2 \cdot (8, 7) - (2, 1) = (14, 13)$. Every consistent classifier gives
# > this point the positive score $2 f(\text{Ben}) - f(\text{Ana})$, so it is known yes.
# >
# > The midpoint $(5, 4)$ is unknown. The lender refuses it, but the score $x_1 - 3$ is also
# > consistent with both labels, and approves it.

# %% [markdown]
# ### A test for any point
#
# With many queries, we need a systematic test. Let $x_i$ now denote the whole vector of query $i$,
# and $y_i$ its label. A consistent classifier has $f(x_i) \ge 0$ if $y_i = +1$, and $f(x_i) < 0$ if
# $y_i = -1$. In both cases it satisfies
#
# $$y_i (w \cdot x_i + c) \ge 0.$$
#
# The attacker knows $x_i$ and $y_i$, so this is a linear constraint on the unknowns $w$ and $c$.
# For example, Ana's refusal gives $-2 w_1 - w_2 - c \ge 0$. To test a new point $x$, the attacker
# asks how low its score can be under these constraints.

# %% [markdown] tags=["slide"]
# > **Definition (Linear program).** A linear program minimizes a linear function of some unknowns
# > under linear constraints. To test the point $x$, we solve this one:
# >
# > $$\text{minimize } w \cdot x + c \text{ over } w \text{ and } c, \quad \text{subject to } y_i (w \cdot x_i + c) \ge 0 \text{ for all } i.$$
#
# If the minimum is not negative, then $x$ is known yes. Similarly, if the minimum of
# $-(w \cdot x + c)$ is not negative, then $x$ is known no. If both minima are negative, then $x$
# is unknown.

# %% [markdown]
# The second test shows only that no score is positive, whereas a refusal needs a negative score.
# However, if a consistent classifier gave $x$ a score of exactly 0, then a slightly larger $c$
# would still be consistent and would make that score positive, which the test has ruled out.
#
# Multiplying $w$ and $c$ by the same positive number changes the size of every score, but not its
# sign. We can therefore keep all the unknowns between $-1$ and 1, which prevents a minimum of
# $-\infty$ and does not change the result of the test.
#
# In code, we collect the unknowns in one vector $(w, c)$. The score of $x$ is its dot product with
# $(x, 1)$, and constraint $i$ is a matrix row $y_i (x_i, 1)$. SciPy's `linprog` minimizes
# `objective @ unknowns` subject to `A_ub @ unknowns <= b_ub`, so we negate the rows to turn our
# "≥ 0" into "≤ 0".

# %% tags=["subslide"]
import numpy as np
from scipy.optimize import linprog


def constraint_rows(queries, labels):
    ones = np.ones(len(queries))
    extended_queries = np.column_stack([queries, ones])  # shape (queries, p + 1)
    label_column = np.reshape(labels, (-1, 1))  # shape (queries, 1)
    return label_column * extended_queries


def minimum(objective, rows):
    zeros = np.zeros(len(rows))
    result = linprog(objective, A_ub=-rows, b_ub=zeros, bounds=(-1, 1))
    return result.fun  # the smallest value of the objective


# %% [markdown]
# The test solves up to two linear programs. It compares their minima with $-10^{-9}$ instead of 0,
# to allow for rounding errors.


# %% tags=["subslide"]
def known_label(queries, labels, x):
    rows = constraint_rows(queries, labels)
    extended_x = np.append(x, 1)
    if minimum(extended_x, rows) > -1e-9:
        return +1  # known yes
    if minimum(-extended_x, rows) > -1e-9:
        return -1  # known no
    return 0  # unknown


# %% [markdown]
# The attacker reaches the model only through an **oracle**, an object that answers queries and
# counts them. Its method `factual` returns a label, and is named in contrast to the
# *counterfactual* queries of lesson 07. We ask it about 20 real applicants, and test the next 200.

# %% tags=["exact"]
from privlab.extraction import LinearOracle

oracle = LinearOracle.from_estimator(small_lender.model)
queries = small_lender.X[:20]
labels = np.array([oracle.factual(x) for x in queries])

others = small_lender.X[20:220]
deduced = np.array([known_label(queries, labels, x) for x in others])
print(f"{oracle.factual_queries} labels determine {np.mean(deduced != 0):.0%} of the other 200.")

# %% tags=["check"]
from privlab import claim, extraction

claim(not any(deduced == -small_lender.model.predict(others)), "No deduced label is wrong.")

answers = [extraction.Answer(x, y) for x, y in zip(queries, labels, strict=True)]
by_package = extraction.known_labels(answers, others)
claim(
    np.mean(by_package == deduced) > 0.9 and not any(by_package[by_package != deduced]),
    "The package's faster test agrees, but calls a point on the edge of a known region unknown.",
)

# %% [markdown]
# In a plot of these 200 applicants, notice that the unknown ones lie between the two known regions.

# %%
import matplotlib.pyplot as plt

from privlab.explorers import palette, use_course_style

use_course_style()
groups = [
    (+1, "known yes", "o", palette.VICTIM),
    (-1, "known no", "x", palette.HIGHLIGHT),
    (0, "unknown", "s", palette.BASELINE),
]

# %% tags=["subslide"]
for label, name, marker, color in groups:
    points = others[deduced == label]
    plt.plot(points[:, 0], points[:, 1], marker, color=color, markersize=5, label=name)
plt.plot(queries[:, 0], queries[:, 1], "k+", markersize=12, label="the 20 queries")
plt.title("Twenty labels determine the labels of most other applicants")
plt.xlabel(f"{small_lender.feature_names[0]} (standardized)")
plt.ylabel(f"{small_lender.feature_names[1]} (standardized)")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown] tags=["slide"]
# ## Choosing the queries
#
# You are now the attacker, and you start with the six labels of the previous explorer. Click the
# map to send a query, or move the orange + with the sliders and press the button. The small white
# triangles show the results of `known_label` on a grid, and should agree with the shading. The
# dotted curve is our baseline, the average result of queries at random points.
#
# **Predict.** Where does a query reveal the most? Test your answer by trying to bring the unknown
# fraction of the map below 5% with twelve queries.

# %% tags=["subslide"]
explore.your_queries(known_label=known_label, lender=small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Ask in the middle of the white gap, because either label then halves the gap at that height. Do
# this along the top and bottom edges, since a line that is nearly fixed at both ends is nearly
# fixed between them. The picture uses six queries on each edge.
#
# A query in a shaded region reveals nothing new. Random queries land there more and more often as
# the white region shrinks, so the baseline falls slowly.
#
# {{reveal explore.your_queries(known_label, small_lender, [(0, 2.8), (1.4, 2.8), (0.7, 2.8), (1.05, 2.8), (1.25, 2.8), (1.3, 2.8), (0, -2.8), (-1.4, -2.8), (-0.7, -2.8), (-1.05, -2.8), (-1.25, -2.8), (-1.15, -2.8)])}}
#
# </details>

# %% [markdown]
# We now turn this strategy into an algorithm. On the segment from a refused point to an approved
# one, the score changes continuously from a negative value to one that is at least 0. The segment
# therefore contains a point of the decision boundary, and we can search for it.

# %% [markdown] tags=["slide"]
# > **Definition (Bisection).** Start with an approved point and a refused point, which are the two
# > ends of a segment. In one **halving**, ask for the label of the midpoint, and let the midpoint
# > replace the end that has the same label. After $k$ halvings, return the midpoint of the
# > remaining segment.

# %% [markdown]
# The two ends always keep different labels, so the segment always contains a boundary point. If its
# length was $s$ at the start, then after $k$ halvings it is $s / 2^k$. To make this length at most
# $h$, we need $2^k \ge s / h$, which means
#
# $$k \ge \log_2 (s / h).$$

# %% [markdown] tags=["subslide"]
# > **Example (Three halvings).** We bisect between Ana and Ben. The attacker sees only the labels,
# > and not the scores $x_1 + 2 x_2 - 19$.
# >
# > | Refused end | Approved end | Midpoint | Its score | Its label |
# > |---|---|---|---|---|
# > | (2, 1) | (8, 7) | (5, 4) | −6 | refused |
# > | (5, 4) | (8, 7) | (6.5, 5.5) | −1.5 | refused |
# > | (6.5, 5.5) | (8, 7) | (7.25, 6.25) | 0.75 | approved |
# >
# > The remaining segment runs from $(6.5, 5.5)$ to $(7.25, 6.25)$. Bisection returns its midpoint
# > $(6.875, 5.875)$, which is close to the true boundary point $(7, 6)$.

# %% [markdown]
# In the code, `ask` is a function that returns the label of a point, `yes` is the approved end, and
# `no` is the refused end.


# %% tags=["subslide"]
def bisect(ask, yes, no, halvings):
    for _ in range(halvings):
        midpoint = (yes + no) / 2
        if ask(midpoint) == +1:
            yes = midpoint
        else:
            no = midpoint
    return (yes + no) / 2


# %% [markdown]
# With two features, two different boundary points give the whole line, and the labels show which
# side is approved. The attacker then has a copy $(\hat{w}, \hat{c})$ of the classifier, where the
# hat marks the attacker's estimate. Since every positive multiple of $(w, c)$ gives the same
# labels, no attack on labels can find the scale. We therefore ignore the scale when we measure a
# copy.

# %% [markdown] tags=["slide"]
# > **Definition (Error of a copy).** Scale the vectors $(w, c)$ and $(\hat{w}, \hat{c})$ to
# > Euclidean length 1. The error is the distance between them. It is 0 for a positive multiple of
# > $(w, c)$, and reaches its maximum of 2 for $(-w, -c)$. We say that a copy with an error of
# > $10^{-3}$ has three correct *digits*.
#
# The next explorer runs `bisect` on two segments. Its baseline fits a linear classifier to the same
# number of labels, taken from the segments' four ends and from random points.
#
# **Predict.** Does each further digit cost a fixed number of labels, or ten times as many labels as
# the digit before?

# %% tags=["subslide"]
explore.bisection(bisect, small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Each digit costs about seven labels. Making a segment ten times shorter takes
# $\log_2 10 \approx 3.3$ halvings, and there are two segments, which gives 6.6 labels. On the
# logarithmic axis, the error therefore falls roughly along a straight line. With 44 labels,
# bisection gains about six digits, whereas the baseline gains less than one.
#
# {{reveal explorer.at(halvings=20)}}
#
# </details>

# %% [markdown]
# ## From boundary points to the classifier
#
# With more than two features, we must calculate the hyperplane instead of drawing it. Each boundary
# point $z_i$ has a score of 0, which gives one linear equation for the $p + 1$ unknowns in
# $(w, c)$. Because the scale is free, $p$ equations can be enough.

# %% [markdown] tags=["slide"]
# > **Theorem (Extraction from $p$ boundary points).** Let $z_1, \dots, z_p$ lie exactly on the
# > decision boundary, and let the $p - 1$ differences $z_i - z_1$ with $i \ge 2$ be linearly
# > independent. Then every solution $(\hat{w}, \hat{c})$ of the equations
# >
# > $$\hat{w} \cdot z_i + \hat{c} = 0 \qquad \text{for } i = 1, \dots, p$$
# >
# > is a multiple of $(w, c)$.

# %% [markdown]
# **Proof.** Subtracting the first equation from each of the others removes the intercept, and
# leaves $\hat{w} \cdot (z_i - z_1) = 0$. This says that $\hat{w}$ is perpendicular to all the
# differences. In $p$ dimensions, the vectors that are perpendicular to $p - 1$ linearly independent
# vectors form a single line through the origin. The true $w$ is on that line, because $(w, c)$ also
# solves the equations, so $\hat{w} = t w$ for some number $t$. The first equation then gives
# $\hat{c} = -t \, w \cdot z_1 = t c$. ∎
#
# The attacker takes any nonzero solution. If $t$ is negative, this copy exchanges the two sides of
# the boundary. She detects that with one known label of a point that is not on the boundary, and
# negates the copy.

# %% [markdown] tags=["subslide"]
# > **Example (Two boundary points).** Ana's lender has the boundary points $z_1 = (7, 6)$ and
# > $z_2 = (5, 7)$. Their difference $(-2, 1)$ gives $-2 \hat{w}_1 + \hat{w}_2 = 0$. One solution is
# > $\hat{w} = (-1, -2)$, with $\hat{c} = -\hat{w} \cdot z_1 = 19$.
# >
# > This copy gives Ana at $(2, 1)$ the score $-2 - 2 + 19 = 15$, although she was refused. We
# > therefore negate it, and obtain the lender's $w = (1, 2)$ and $c = -19$.

# %% [markdown]
# In code, we write the equations as a matrix with the rows $(z_i, 1)$. We need a **null vector**,
# which is a nonzero vector that the matrix maps to zero. NumPy's singular value decomposition (SVD)
# provides one, by a fact that we use without proof: if a matrix has fewer rows than columns, then
# its last *right singular vector* is a null vector. The arguments `x` and `label` are the known
# point and its label.


# %% tags=["subslide"]
def plane_through(points, x, label):
    ones = np.ones(len(points))
    equations = np.column_stack([points, ones])  # shape (p, p + 1)
    _, _, right_singular_vectors = np.linalg.svd(equations)
    null_vector = right_singular_vectors[-1]
    w = null_vector[:-1]
    c = null_vector[-1]
    if label * (x @ w + c) > 0:
        return w, c
    return -w, -c


# %% [markdown]
# ## The whole attack
#
# We now attack the full lender, which has six features. Two of them, the years employed and the
# state of the checking account, are really categories, which we treat as numbers. The attacker
# first needs $p$ segments, so she submits random points until she has $p$ with each label.

# %%
from privlab import lesson_seed


def find_ends(ask, p):
    rng = np.random.default_rng(lesson_seed())
    approved = []
    refused = []
    while len(approved) < p or len(refused) < p:
        x = 3 * rng.normal(size=p)
        if ask(x) == +1:
            approved.append(x)
        else:
            refused.append(x)
    return approved, refused


# %% [markdown]
# She then bisects each segment, which costs $pk$ labels for $k$ halvings. The segments are random,
# so their boundary points have linearly independent differences with probability 1. However,
# bisection finds these points only approximately, so the copy is approximate too. The package's
# class `Hyperplane` holds a linear classifier, and computes its labels and its error.

# %% tags=["subslide"]
from privlab.extraction import Hyperplane


def steal(ask, p, halvings):
    approved, refused = find_ends(ask, p)
    boundary_points = []
    for i in range(p):
        point = bisect(ask, approved[i], refused[i], halvings)
        boundary_points.append(point)
    w, c = plane_through(boundary_points, approved[0], label=+1)
    return Hyperplane.from_weights(w, c)


# %% [markdown]
# Besides the error, we report the usual measure of the papers. The **fidelity** of a copy is the
# fraction of inputs to which it gives the same label as the victim, whether or not the victim is
# right. We measure it on the 1,000 real applicants. The baseline is a copy that approves everyone.

# %% tags=["exact"]
lender = train_lender()
p = len(lender.feature_names)
truth = Hyperplane.from_estimator(lender.model)  # used only to measure the copies
lender_labels = truth.labels(lender.X)

baseline_fidelity = np.mean(lender_labels == +1)
print(f"fidelity of approving everyone: {baseline_fidelity:.1%}")

# %% tags=["subslide"]
errors = {}
fidelities = {}
print("halvings   labels     error  fidelity")
for halvings in [2, 5, 10, 20, 30]:
    oracle = LinearOracle.from_estimator(lender.model)
    copy = steal(oracle.factual, p, halvings)
    errors[halvings] = copy.error(truth)
    fidelities[halvings] = np.mean(copy.labels(lender.X) == lender_labels)
    cost = oracle.factual_queries
    print(f"{halvings:8} {cost:8} {errors[halvings]:9.0e} {fidelities[halvings]:9.1%}")

# %% [markdown]
# Ten more halvings cost $6 \cdot 10 = 60$ labels and make each segment $2^{10} \approx 1000$ times
# shorter, so they gain about three digits. With bisection, **each further digit costs about $3.3p$
# labels**. Notice also that the fidelity is high long before the error is tiny, because a small
# error changes only the labels of applicants who are near the boundary.
#
# The package has a version of this attack, `extract_from_labels`, that needs only one approved and
# one refused point. It finds a first boundary point, steps sideways from it in $p - 1$ directions,
# and searches for the boundary again after each step.

# %% tags=["check"]
claim(errors[30] < 1e-7 and cost < 250, "Fewer than 250 labels give at least seven digits.")
claim(1e4 < errors[10] / errors[30] < 1e8, "Twenty more halvings gain about six digits.")
claim(
    fidelities[10] > 0.95 > baseline_fidelity,
    "Ten halvings already give a fidelity above 95%, which beats the baseline.",
)

package_copy = extraction.extract_from_labels(
    LinearOracle.from_estimator(lender.model),
    lender.X[lender_labels == +1][0],
    lender.X[lender_labels == -1][0],
)
claim(package_copy.error(copy) < 1e-5, "The package's version finds the same classifier.")

# %% [markdown]
# ## A defense: flipping labels at random
#
# Bisection trusts every label. After one wrong label, it keeps the half that does not contain the
# boundary point, and it never returns to the other half. Suppose therefore that the lender flips
# each label with probability 0.05, independently for every query. The $6 \cdot 30 = 180$ labels of
# our longest bisections are then all correct with a probability of only
# $0.95^{180} \approx 0.0001$.
#
# An attacker who knows this defense sends each query nine times, and takes the majority. The
# majority is wrong only if at least five of the nine labels are flipped, and by the binomial
# distribution this has a probability of about 0.00003.

# %% tags=["slide"]
rng = np.random.default_rng(lesson_seed())
honest_oracle = LinearOracle.from_estimator(lender.model)


def noisy_label(x):
    label = honest_oracle.factual(x)
    if rng.uniform() < 0.05:
        return -label
    return label


def majority_label(x):
    votes = [noisy_label(x) for _ in range(9)]
    return np.sign(sum(votes))


# %% [markdown]
# We run each version of the attack several times, and print its median error.

# %% tags=["subslide"]
median_errors = {}
for name, ask in [("asking once", noisy_label), ("majority of nine", majority_label)]:
    run_errors = []
    for _ in range(9):
        noisy_copy = steal(ask, p, halvings=30)
        run_errors.append(noisy_copy.error(truth))
    median_errors[name] = np.median(run_errors)
    print(f"{name:17} median error: {median_errors[name]:.0e}")

# %% tags=["check"]
claim(
    median_errors["asking once"] > 1e-3 and median_errors["majority of nine"] < 1e-6,
    "Flipped labels make the copy inaccurate, and the majority of nine makes it accurate again.",
)

# %% [markdown]
# This defense gives the wrong decision to one honest applicant in twenty, and an attacker can
# overcome it with nine times as many queries.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Each label of a linear classifier is a linear constraint on $(w, c)$. Linear programs find the
#   further labels that these constraints determine, which can reach beyond the convex hulls.
# - Bisection halves the segment between an approved and a refused point with each label.
# - Any $p$ boundary points with linearly independent differences, and one label off the boundary,
#   determine $(w, c)$ up to a positive factor.
# - If the attacker may submit any vector and receives correct labels, then each further digit of
#   her copy costs about $3.3p$ labels. Hiding the score slows extraction, but does not stop it.
# - Independent random flips can be overcome by repeating each query. Limits on the number and
#   precision of queries harm honest users less, but rejecting nearly identical queries is not
#   enough, as Exercise 4 shows.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import extraction_from_labels as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% tags=["subslide"]
exercises.questions.ask(3)

# %% [markdown]
# ## Exercises
#
# {{help}}

# %% [markdown]
# **Exercise 1. The cost of bisection.** *Easy, about 5 minutes.*
#
# You hold `p` segments, each with an approved end and a refused end that are `distance` apart.
# Return the smallest total number of further labels with which bisection makes every segment at
# most `precision` long. You may assume that `precision` is smaller than `distance`.


# %%
def labels_needed(p, distance, precision):
    ### BEGIN SOLUTION
    halvings = int(np.ceil(np.log2(distance / precision)))
    return p * halvings
    ### END SOLUTION


exercises.halvings.check(labels_needed)

# %% [markdown]
# **Exercise 2. What two labels determine.** *Medium, about 15 minutes.*
#
# A linear classifier with two features has approved the point `yes` and refused the point `no`, and
# you know nothing else about it. Return a Boolean array that says, for each row of `points`,
# whether that point is known yes, which means that every linear classifier with these two labels
# approves it.
#
# Start with a drawing, and consider both the points on the line through `yes` and `no` and the
# points off that line. You do not need `linprog`. Use `np.allclose` to allow for rounding errors
# when you compare two vectors.


# %%
def proves_yes(yes, no, points):
    ### BEGIN SOLUTION
    # The known points are (1 - t) * no + t * yes = no + t * direction, with t >= 1.
    direction = yes - no
    is_known_yes = []
    for point in points:
        # If the point is on the line, then this is its t.
        t = (point - no) @ direction / (direction @ direction)
        is_on_line = np.allclose(point, no + t * direction)
        is_known_yes.append(is_on_line and t >= 1)
    return np.array(is_known_yes)
    ### END SOLUTION


exercises.proves_yes.check(proves_yes)

# %% [markdown]
# **Exercise 3. Project a point onto a decision boundary.** *Easy, about 5 minutes.*
#
# A linear classifier has the score $w \cdot x + c$. The **projection** of a point $x$ onto its
# decision boundary is the point $x + t w$, where the number $t$ is chosen so that the score of this
# point is 0. Solve for $t$, and return the projection.


# %%
def project(x, w, c):
    ### BEGIN SOLUTION
    # The score of x + t * w is score + t * (w @ w).
    score = x @ w + c
    t = -score / (w @ w)
    return x + t * w
    ### END SOLUTION


exercises.projection.check(project)

# %% [markdown]
# **A tool for the last exercise.** Many classifiers are consistent with a set of labels, and a
# sensible guess is one whose boundary stays away from all the queries. We call the smallest of the
# values $y_i (w \cdot x_i + c)$ the classifier's **margin**, and look for the largest margin while
# the unknowns stay between $-1$ and 1.
#
# This is another linear program. We add an unknown $m$ for the margin, and require
# $y_i (w \cdot x_i + c) \ge m$ for every query. In the form that `linprog` expects, we minimize
# $-m$ subject to $-y_i (w \cdot x_i + c) + m \le 0$. The next cell tries this with one feature, a
# refusal at 1 and an approval at 3. The result puts the boundary halfway between them, at 2.


# %% tags=["exact"]
def fit_largest_margin(queries, labels):
    rows = constraint_rows(queries, labels)  # shape (queries, p + 1)
    ones = np.ones(len(rows))
    zeros = np.zeros(len(rows))
    rows_with_margin = np.column_stack([-rows, ones])  # the unknowns are (w, c, m)
    objective = np.zeros(rows_with_margin.shape[1])
    objective[-1] = -1
    result = linprog(objective, A_ub=rows_with_margin, b_ub=zeros, bounds=(-1, 1))
    w = result.x[:-2]
    c = result.x[-2]
    return w, c


w, c = fit_largest_margin(queries=[[1], [3]], labels=[-1, +1])
print(f"w = {w[0]:.1f}, c = {c:.1f}, boundary at x = {-c / w[0]:.1f}")

# %% [markdown]
# **Exercise 4. Build an attack whose queries stay apart.** *Hard, about 35 minutes.*
#
# A lender with a linear classifier has noticed that the queries of a bisection lie very close
# together. Its form now raises an error if a query is at a Euclidean distance below 0.3 from an
# earlier query, or has a feature outside the range from $-3$ to 3. This stops bisection.
#
# You hold an approved point `yes` and a refused point `no`, with five features each. The function
# `ask(x)` returns the label $+1$ or $-1$, and you may call it at most 100 times. Return the pair
# `(w, c)`, up to a positive factor. Its error, which is its distance from the true $(w, c)$ after
# both are scaled to length 1, must be below 0.001.
#
# Queries at random points will not be accurate enough. A query reveals the most where your current
# copy is least certain of the label, and in five dimensions there are many such points that are far
# from each other. You may call `fit_largest_margin(queries, labels)`, which returns a consistent
# `(w, c)`, and reuse your formula for the projection onto a decision boundary. You can draw a point
# with `np.random.default_rng().uniform(-3, 3, 5)`, and compute its distances from a list of queries
# with `np.linalg.norm(np.array(queries) - x, axis=1)`.


# %%
def steal_unnoticed(ask, yes, no):
    ### BEGIN SOLUTION
    rng = np.random.default_rng()
    queries = [yes, no]
    labels = [+1, -1]
    w, c = fit_largest_margin(queries, labels)

    while len(queries) < 102:  # the two given points and 100 queries
        # The copy is least certain on its own boundary, so we project a random point onto it.
        x = rng.uniform(-3, 3, len(yes))
        score = x @ w + c
        x = x - score / (w @ w) * w

        # We ask only if the form will accept the point, and then improve the copy.
        distances = np.linalg.norm(np.array(queries) - x, axis=1)
        is_in_range = np.abs(x).max() <= 3
        if is_in_range and distances.min() > 0.3:
            queries.append(x)
            labels.append(ask(x))
            w, c = fit_largest_margin(queries, labels)
    return w, c
    ### END SOLUTION


exercises.unnoticed.check(steal_unnoticed)

# %% [markdown]
# **To discuss.** Exercise 4 shows that an attacker can keep her queries far apart. What else about
# her queries could the lender notice, and how could she hide that too? How many correct digits does
# a fraudster really need?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### A formula for the known regions
#
# We found two kinds of points that are known yes: the weighted averages of approved queries, and
# the points beyond an approved query as seen from a refused one. One formula covers both.
#
# > **Theorem (Known yes).** Let the queries $x_i$ have the labels $y_i$. A point $x$ is known yes
# > if there are numbers $t_i \ge 0$ with
# >
# > $$x = \sum_i t_i \, y_i \, x_i \qquad\text{and}\qquad 1 = \sum_i t_i \, y_i.$$
#
# **Proof.** Take any consistent $(w, c)$. Form the dot product of the first equation with $w$,
# multiply the second equation by $c$, and add the results:
#
# $$w \cdot x + c = \sum_i t_i \, y_i (w \cdot x_i + c).$$
#
# No term on the right is negative, because $t_i \ge 0$ and the classifier is consistent. The score
# of $x$ is therefore at least 0. ∎
#
# If only approved queries have $t_i > 0$, the formula describes their convex hull. A refused query
# enters with a minus sign, which moves $x$ away from that query. For example, the point $(14, 13)$
# has $t_i = 2$ for Ben and $t_i = 1$ for Ana, and the second equation reads $1 = 2 - 1$.
#
# The converse also holds: if no such $t_i$ exist, then some $(w, c)$ that satisfies all the
# constraints gives $x$ a negative score. This is **Farkas's lemma**, which we use without proof.
# The folded cell tests both directions on our 200 applicants.

# %% tags=["check"]
from scipy.optimize import nnls

columns = constraint_rows(queries, labels).T
has_formula = np.array([nnls(columns, np.append(x, 1))[1] < 1e-9 for x in others])
claim(
    all(has_formula == (deduced == 1)),
    "The formula holds for exactly those applicants whom the linear program finds to be known yes.",
)

# %% [markdown]
# ### Could another attack need far fewer labels?
#
# Suppose that the attacker knows that the first weight is the largest, and equals 1, which fixes
# the scale. She also knows that each of the other $p - 1$ weights and $c$ is one of 1,000 given
# values. Show with a pencil that no attack can always identify the classifier from fewer than about
# $10p$ labels, and compare this with bisection.
#
# <details><summary><b>Solution</b></summary>
#
# There are $p$ unknown numbers, and so $1000^p$ possible classifiers. An attack that asks for $k$
# labels can see at most $2^k$ different sequences of labels, and it cannot distinguish two
# classifiers that produce the same sequence. It therefore needs $2^k \ge 1000^p$, which means
# $k \ge p \log_2 1000 \approx 10p$.
#
# Choosing one of 1,000 values corresponds to three digits. For these, bisection needs about
# $3 \cdot 3.3p \approx 10p$ labels, in addition to the cost of finding its segments. Its cost for
# each digit is thus close to the best possible.
#
# </details>
#
# ### Other features
#
# In the notebook's first code cell, replace one of the two features by `"amount"`, and run the
# lesson again. All the maps then show the new lender, although the numbers in the text and the
# pictures in the folded answers still describe the old one.
#
# ### The papers and this lesson
#
# | | Published | This lesson |
# |---|---|---|
# | Known regions | Otto and colleagues find them by linear programs, and show that they extend beyond the convex hulls | The same, in our own formulation |
# | Extraction | Lowd and Meek learn a linear classifier from labels by searching along lines | A simpler attack with the same idea |
# | Queries near the boundary | Tramèr and colleagues retrain a copy on queries near its own boundary | Exercise 4, which trains the copy with a linear program |
# | Inputs | Any real numbers | The same, although real forms restrict their inputs |

# %% [markdown]
# **At the paper's scale.** On random lenders with two features, 20 labels at random points
# determine 76% of a square, whereas their convex hulls cover 44%. No deduced label was wrong. See
# [all the stored results](claims.md#extraction).

# %% [markdown]
# ## Sources
#
# {{checked}} The deduced labels and the copies were also compared with the lenders' own models, and
# with the package's versions of both methods.
#
# - Lowd and Meek, *Adversarial Learning*, KDD 2005.
# - The data: Hofmann, *Statlog (German Credit Data)*, 1994. Its coding of the checking account is
#   doubtful, so do not interpret that feature's weight. Many countries restrict the use of age in
#   credit decisions.
#
# **Read next**
#
# - Tramèr, Zhang, Juels, Reiter and Ristenpart,
#   [Stealing Machine Learning Models via Prediction APIs](https://arxiv.org/abs/1609.02943), USENIX
#   Security 2016. As you read, ask how the number of queries changes when a service returns only
#   labels.
# - Otto, Kurtz, den Hertog and Birbil,
#   [Linear Model Extraction via Factual and Counterfactual Queries](https://arxiv.org/abs/2602.09748),
#   2026. As you read, ask how their linear programs for the known regions differ from ours.
#
# {{next}}
