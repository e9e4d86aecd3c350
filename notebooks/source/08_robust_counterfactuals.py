# /// lesson
# part = "Stealing a model"
# question = "Do robust explanations protect the model?"
# minutes = 70
# builds_on = ["07"]
# lecture_minutes = 45
# show = """
#   the two applicants who differ only in age. A larger radius lengthens both moves, but does not
#   change the difference between their lengths.
# """
# misconception = """
#   that "2p + 2 queries are enough" means that an attacker needs so many. It is an upper bound on
#   her cost, and a defender needs a lower bound.
# """
# discussion = """
#   ask who searched for attacks, whether they knew the defense, how accurate the copy had to be,
#   and whether an attacker can combine the queries of several accounts. The cost of the best known
#   attack is only an upper bound. A guarantee would be a lower bound, proved for all the attacks
#   in a stated threat model.
# """
# ///

# %% [markdown] tags=["slide"]
# # 08 · Robust counterfactuals
#
# A counterfactual explanation lies exactly on the decision boundary. An applicant who follows it
# almost perfectly may therefore be refused again, and an attacker receives an exact boundary point.
# The lender hopes to solve both problems by sending applicants some distance *past* the boundary. A
# published analysis finds that this can almost double the queries of an attack. **Is the model now
# harder to copy?**
#
# After this lesson you will be able to:
#
# - compute a robust counterfactual, and measure its benefit and its cost for applicants;
# - copy a linear classifier from the lengths of the advised moves;
# - distinguish an upper bound on an attacker's cost from a guarantee for the defender.
#
# *{{time}} We continue from {{builds_on}}, and use its dual norm.*

# %% [markdown]
# ## The defense and the threat model
#
# As in lesson 07, the lender computes the score $f(x) = w \cdot x + c$ from $p$ standardized
# features. The label is $y = +1$ (approved) if $f(x) \ge 0$, and $y = -1$ (refused) otherwise. The
# lender now wants its advice to work even if the applicant misses the advised point slightly.

# %% [markdown] tags=["slide"]
# > **Definition (Robust counterfactual).** The **safety ball** of a point is the norm ball of
# > radius $\rho \ge 0$ around it. A robust counterfactual of $x$ is a nearest point $x'$ whose
# > whole safety ball lies on the other side of the decision boundary, which the ball may touch:
# >
# > $$y \, f(z) \le 0 \quad \text{for every } z \text{ in the safety ball of } x'.$$
# >
# > With $\rho = 0$ we obtain lesson 07's counterfactual, which we now call **plain**.

# %% [markdown]
# The lender chooses two norms, which may differ. One measures the move $d = x' - x$, and so decides
# which point is nearest, while the other gives the safety ball its shape.

# %% [markdown] tags=["subslide"]
# | The attacker | |
# |---|---|
# | **knows** | the $p$ features, that the model is linear, both norms, and the radius $\rho$ |
# | **can** | submit any vector $x$, and ask for its label or for its exact robust counterfactual |
# | **wants** | the weights $w$ and the intercept $c$, up to a positive factor |

# %% [markdown] tags=["slide"]
# The explorer shows lesson 06's two-feature lender. The safety ball is green, and the gray ball
# holds the points that are at most as far from the applicant as the star is. The right panel shades
# the labels that the attacker can deduce from this one explanation and the applicant's label.
#
# **Predict.** Both norms are $\ell_1$, and the attacker can deduce about half of the map. If the
# lender doubles the radius, can she deduce less?

# %% tags=["subslide"]
from privlab.explorers import robust_counterfactuals as explore
from privlab.extraction import train_lender

small_lender = train_lender(features=["duration", "age"])
explore.safety_ball(lender=small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No, she can deduce the same labels. The safety ball touches the boundary with the corner that
# points back toward the applicant, and this corner is the plain counterfactual. The attacker finds
# it by going back from the star by the known distance $\rho$, so she learns as much as in lesson
# 07.
#
# {{reveal explorer.at(norm="ℓ1", ball="ℓ1", radius=1)}}
#
# </details>

# %% [markdown]
# **Try it.** When the two norms differ, going back by $\rho$ does not in general lead to the
# boundary. Nevertheless, the attacker can still deduce about half of this map if the move is
# measured in $\ell_1$ or $\ell_\infty$, and all of it if the move is measured in $\ell_2$.
#
# ## Computing a robust counterfactual
#
# The definition has one condition for every point of a ball, and we want to replace them all by one
# condition on the score of $x'$. Recall that the dual norm $\lVert w \rVert_*$ is the largest
# change in the score per unit of distance, and that a direction of steepest ascent $v$ is a move of
# length 1 that raises the score by this much. The dual of $\ell_1$ is $\ell_\infty$, the dual of
# $\ell_\infty$ is $\ell_1$, and $\ell_2$ is its own dual.
#
# We keep $\lVert w \rVert_*$ and $v$ for the norm of the move, and write
# $\lVert w \rVert_{*,\text{ball}}$ for the dual of the safety ball's norm.

# %% [markdown] tags=["slide"]
# > **Theorem (Robust counterfactual of a linear classifier).** Define the **clearance**
# > $\kappa = \rho \, \lVert w \rVert_{*,\text{ball}}$. If $x$ has the label $y$, then the score of
# > a robust counterfactual $x'$ and the length $D$ of the move are
# >
# > $$f(x') = -y \, \kappa \qquad\text{and}\qquad D = \frac{|f(x)| + \kappa}{\lVert w \rVert_*}.$$
# >
# > One such point is $x' = x - y D v$, where $v$ is a direction of steepest ascent.

# %% [markdown]
# **Proof.** Let $x$ be refused, so that $y = -1$. For an approved $x$, the argument is the same
# with the signs of all the scores reversed.
#
# *Step 1: the safety ball.* Its points are at most $\rho$ away from $x'$, and each unit of that
# distance can lower the score by up to $\lVert w \rVert_{*,\text{ball}}$. The lowest score in the
# ball is therefore $f(x') - \kappa$, so the whole ball is approved exactly when $f(x') \ge \kappa$.
#
# *Step 2: the move.* The score must rise from $-|f(x)|$ to at least $\kappa$, which is an increase
# of at least $|f(x)| + \kappa$. A move of length $D$ raises the score by at most
# $D \lVert w \rVert_*$, and the move $D v$ raises it by exactly that much. The shortest sufficient
# move therefore has $D \lVert w \rVert_* = |f(x)| + \kappa$, and it ends at the score $\kappa$. ∎

# %% [markdown] tags=["subslide"]
# > **Example (Ana).** Ana's lender has $w = (1, 2)$ and $c = -19$, so Ana at $x = (2, 1)$ has
# > the score $-15$. Moves are measured in $\ell_1$, so $\lVert w \rVert_* = 2$ and $v = (0, 1)$.
# > Ana may miss every feature by up to 1, which is an $\ell_\infty$ safety ball with $\rho = 1$:
# >
# > $$\kappa = 1 \cdot (1 + 2) = 3, \qquad D = \frac{15 + 3}{2} = 9, \qquad x' = (2, 1) + 9 \, (0, 1) = (2, 10).$$
# >
# > If Ana misses both features by 1 in the worst direction, she arrives at $(1, 9)$. Its score is
# > $1 + 18 - 19 = 0$, so she is still approved. Her plain move had a length of only 7.5.

# %% [markdown]
# We now load the six-feature lender, and take the first applicant whom it refuses. The function
# `dual_norm` receives the order $q$ of an $\ell_q$ norm, and looks up the order of its dual.

# %%
import numpy as np

from privlab.extraction import Hyperplane, LinearOracle


def dual_norm(w, q):
    dual_orders = {1: np.inf, 2: 2, np.inf: 1}
    return np.linalg.norm(w, dual_orders[q])


lender = train_lender()
is_refused = lender.model.predict(lender.X) == -1
applicant = lender.X[is_refused][0]

# %% [markdown]
# The next cell compares the theorem with the package's oracle, for an $\ell_1$ move and an $\ell_2$
# safety ball of radius 0.3. The oracle's `norm` is the order of the move's norm, and its
# `robust_norm` is that of the safety ball's norm.

# %% tags=["exact"]
true_weights = lender.model.coef_[0]
true_intercept = lender.model.intercept_[0]
score = applicant @ true_weights + true_intercept
clearance = 0.3 * dual_norm(true_weights, 2)
predicted_length = (abs(score) + clearance) / dual_norm(true_weights, 1)

oracle = LinearOracle.from_estimator(lender.model, norm=1, robust_norm=2, radius=0.3)
move = oracle.counterfactual(applicant) - applicant
measured_length = np.linalg.norm(move, 1)
print(f"length by the theorem: {predicted_length:.4f}   by the oracle: {measured_length:.4f}")

# %% tags=["check"]
from itertools import product

from scipy.optimize import linprog

from privlab import claim

claim(np.isclose(predicted_length, measured_length), "The theorem gives the length of the move.")

# This linear program finds the shortest ℓ1 move that approves all 64 corners of an ℓ∞ ball.
corners = applicant + 0.3 * np.array(list(product([-1, 1], repeat=6)))
gains = np.tile(np.append(true_weights, -true_weights), (64, 1))
shortest = linprog(np.ones(12), A_ub=-gains, b_ub=corners @ true_weights + true_intercept).fun
needed_increase = abs(score) + 0.3 * dual_norm(true_weights, np.inf)
claim(
    np.isclose(shortest, needed_increase / dual_norm(true_weights, 1)),
    "For an ℓ∞ safety ball, the theorem also agrees with a solver that uses no dual norms.",
)

# %% [markdown]
# ## The benefit and the cost for applicants
#
# Following advice takes months, and meanwhile the lender may retrain its model, which shifts the
# boundary. The theorem guarantees nothing about a retrained model, so we measure whether the safety
# ball helps here too. The function `advise` applies the theorem to all the refused applicants at
# once, with $\ell_2$ for both norms.


# %% tags=["slide"]
def advise(w, c, refused, radius):
    scores = refused @ w + c  # shape (applicants,)
    clearance = radius * dual_norm(w, 2)
    lengths = (np.abs(scores) + clearance) / dual_norm(w, 2)
    steepest_ascent = w / np.linalg.norm(w)
    moves = np.outer(lengths, steepest_ascent)  # shape (applicants, p)
    return refused + moves


# %% [markdown]
# To imitate retraining, we fit 40 models with the lender's settings. Each is trained on a
# **bootstrap sample**, which has as many records as the data set, drawn from it with replacement.

# %%
from sklearn.base import clone

from privlab import lesson_seed

rng = np.random.default_rng(lesson_seed())
retrained = []
for _ in range(40):
    sample = rng.integers(len(lender.X), size=len(lender.X))
    model = clone(lender.model)  # an untrained model with the same settings
    model.fit(lender.X[sample], lender.y[sample])
    retrained.append(model)

# %% [markdown] tags=["subslide"]
# In the next explorer, every refused applicant follows the original model's advice exactly, and
# then applies to each of 40 retrained models.
#
# **Predict.** With plain counterfactuals, only about half of these applications succeed. Which
# radius raises that fraction above 95%, and how much longer do the moves become?

# %% tags=["subslide"]
explore.the_applicants_side(advise, lender, retrained)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# A plain counterfactual lies on the old boundary, and the new boundary may pass on either side of
# it. For this lender, a radius of 0.4 is enough for more than 95% of the applications to succeed.
# It also lengthens every move by 0.4, which about doubles the median length. A larger radius would
# demand still more from the applicants, and could gain them very little.
#
# {{reveal explorer.at(radius=0.4)}}
#
# </details>

# %% [markdown]
# ## The published query counts
#
# Robust counterfactuals thus help these applicants, and we now ask whether they also hinder an
# attacker. Otto and colleagues show that the following queries are enough to copy the model. As in
# lesson 07, we add one label to their $p + 1$ plain counterfactuals, to learn the approved side.

# %% [markdown] tags=["slide"]
# | Queries that are enough | Smooth norm of the move | Polyhedral norm ($\ell_1$ or $\ell_\infty$) |
# |---|---|---|
# | Plain counterfactuals | 1 counterfactual and 1 label | $p + 1$ counterfactuals and 1 label |
# | Robust counterfactuals | 1 counterfactual and 1 label | $p + 1$ counterfactuals and $p + 1$ labels |

# %% [markdown]
# ### Under a smooth norm
#
# For an $x$ that is not on the boundary, the robust move $-y D v$ has the same direction as the
# plain move. Lesson 07's formula therefore still gives a positive multiple $\hat{w}$ of $w$, and
# only the intercept needs a new formula. By the theorem,
# $w \cdot x' + c = -y \rho \lVert w \rVert_{*,\text{ball}}$. This equation remains true when $w$
# and $c$ are multiplied by the same positive number, so the attacker can solve it for her copy:
#
# $$\hat{c} = -\hat{w} \cdot x' - y \, \rho \, \lVert \hat{w} \rVert_{*,\text{ball}}.$$
#
# In code, this is the function `intercept`, and the rest is lesson 07's `steal_smooth`.


# %% tags=["subslide"]
def intercept(oracle, w, counterfactual, y):
    clearance = oracle.radius * dual_norm(w, oracle.robust_norm)
    return -counterfactual @ w - y * clearance


def steal_smooth(oracle, x):
    y = oracle.factual(x)
    counterfactual = oracle.counterfactual(x)
    move = counterfactual - x
    exponent = oracle.norm - 1
    w = -y * np.sign(move) * np.abs(move) ** exponent
    c = intercept(oracle, w, counterfactual, y)
    return w, c


# %% [markdown]
# We run each attack on the six-feature lender with an $\ell_2$ safety ball, and report its queries
# and the error of its copy. As before, an error near $10^{-15}$ is due only to rounding.

# %%
truth = Hyperplane.from_estimator(lender.model)  # used only to measure errors


def make_oracle(q, radius):
    return LinearOracle.from_estimator(lender.model, norm=q, robust_norm=2, radius=radius)


def report(attack, q, radius):
    oracle = make_oracle(q, radius)
    w, c = attack(oracle, applicant)
    error = Hyperplane.from_weights(w, c).error(truth)
    cost = f"counterfactuals: {oracle.counterfactual_queries}   labels: {oracle.factual_queries}"
    print(f"q = {q:<4} ρ = {radius:<4} {cost}   error: {error:.0e}")


report(steal_smooth, q=2, radius=0.3)


# %% tags=["check"]
def is_exact(attack, q, radius, queries):
    oracle = make_oracle(q, radius)
    error = Hyperplane.from_weights(*attack(oracle, applicant)).error(truth)
    return error < 1e-10 and (oracle.counterfactual_queries, oracle.factual_queries) == queries


claim(
    is_exact(steal_smooth, 2, 0.3, queries=(1, 1)),
    "Under ℓ2, one robust counterfactual and one label still give the whole model.",
)

# %% [markdown]
# ### Under a polyhedral norm
#
# Lesson 07 fitted a hyperplane through the counterfactuals. With $\rho > 0$, they lie on *two*
# hyperplanes that are parallel to the boundary, with the score $+\kappa$ for refused queries and
# $-\kappa$ for approved ones. Each robust counterfactual still gives a linear equation, in which
# $\kappa$ is one more unknown:
#
# $$w \cdot x' + c + y \, \kappa = 0.$$
#
# Because this equation contains $y$, the direct approach asks for a label with every
# counterfactual, which raises the total from $p + 2$ to $2p + 2$ queries. You can find this attack
# in "Going further".
#
# However, **the direction of a move reveals the label**. Suppose that the lender always uses the
# same $v$. It then moves refused queries along $v$ and approved queries along $-v$, so two queries
# have the same label exactly when their moves have a positive dot product. One label then gives all
# the others, which suggests that the published count is not the smallest possible.
#
# ## The distance attack
#
# So far we have used the *positions* of the counterfactuals. The formula for $D$ shows that the
# *length* of a move also depends on the secret score. We use this for a cheaper method, which we
# call the **distance attack**.

# %% [markdown] tags=["slide"]
# In the next explorer, the lender measures moves in $\ell_1$. Two refused applicants ask for loans
# of the same duration, but the second applicant is older by one unit.
#
# **Predict.** As $\rho$ grows, both moves become longer. What happens to the *difference* between
# their lengths?

# %% tags=["subslide"]
explore.differences(small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It does not change. The clearance adds the same length $\kappa / \lVert w \rVert_*$ to both moves,
# shown in green, and this cancels in the difference. What remains is the difference of the two
# scores divided by $\lVert w \rVert_*$. Since the applicants differ by one unit of age, that is the
# weight of age divided by the largest absolute weight.
#
# {{reveal explorer.at(radius=1)}}
#
# </details>

# %% [markdown]
# We now turn this observation into an attack. Every positive multiple of $(w, c)$ gives the same
# labels and the same robust counterfactuals, so we may assume that the lender's model is scaled to
# $\lVert w \rVert_* = 1$. A query $z$ with the label $y$ has $|f(z)| = y f(z)$, and the length of
# its move simplifies to
#
# $$D(z) = y \, f(z) + \kappa.$$
#
# Let $e_j$ be the vector with a 1 for feature $j$ and 0 elsewhere. Adding $e_j$ to a query adds
# $w_j$ to its score, and therefore adds $y \, w_j$ to the length, *provided that the label stays
# the same*. Near the boundary the label might change, so the attacker first goes a distance of 2
# away from the boundary, in the direction opposite to her first move.

# %% [markdown] tags=["slide"]
# > **Theorem (Distance attack).** Let the lender return exact robust counterfactuals, with a known
# > $\ell_q$ norm for the move and a known, fixed safety ball. Then $p$ counterfactuals and one
# > label give the multiple of $(w, c)$ with $\lVert w \rVert_* = 1$:
# >
# > 1. Ask for the label $y$ and the counterfactual $x'$ of a point $x$ that is not on the boundary.
# >    Let $D$ be the length of the move, and let $u = (x - x') / D$.
# > 2. Let $k$ be a feature with the largest $|u_k|$. For every other feature $j$, submit
# >    $x + 2u + e_j$, and measure the length $D_j$ of its move. Then $w_j = y \, (D_j - D - 2)$.
# > 3. The remaining weight is $w_k = \big(y - \sum_{j \ne k} w_j u_j\big) / u_k$.
# > 4. The intercept is $c = -w \cdot x' - y \, \rho \, \lVert w \rVert_{*,\text{ball}}$.

# %% [markdown]
# **Proof.** *Step 1: the effect of $u$ on the score.* We know that $f(x) = y \, |f(x)|$ and
# $f(x') = -y \kappa$, and with our scale $D = |f(x)| + \kappa$. Therefore
#
# $$w \cdot u = \frac{f(x) - f(x')}{D} = \frac{y \, (|f(x)| + \kappa)}{D} = y.$$
#
# *Step 2: the weights $w_j$.* The query $z = x + 2u + e_j$ has the score $f(z) = f(x) + 2y + w_j$.
# Multiplying by $y$, and using $y^2 = 1$, gives
#
# $$y \, f(z) = |f(x)| + 2 + y \, w_j.$$
#
# The vector $e_j$ has length 1, so it changes the score by at most $\lVert w \rVert_* = 1$, which
# means that $|w_j| \le 1$. The right side is thus at least 1, and so $z$ has the label $y$ too. The
# length of its move is then
#
# $$D_j = y \, f(z) + \kappa = (|f(x)| + \kappa) + 2 + y \, w_j = D + 2 + y \, w_j.$$
#
# Solving for $w_j$ gives the theorem's formula, which contains neither $\kappa$ nor $\rho$.
#
# *Steps 3 and 4: the rest.* In the equation $w \cdot u = y$, only $w_k$ is still unknown. We can
# solve for it without another query, because $u \ne 0$ and so the chosen entry $u_k$ is not 0. The
# formula for the intercept is the one that we derived for smooth norms. ∎

# %% [markdown] tags=["subslide"]
# > **Example (The distance attack).** The secret score is $x_1 + 2 x_2 - 19$, with $\ell_1$ moves
# > and an $\ell_\infty$ safety ball of radius 1.
# >
# > 1. Ana at $(2, 1)$ has $y = -1$ and $x' = (2, 10)$, so $D = 9$ and $u = (0, -1)$.
# > 2. With $k = 2$, the only other query is $(2, 1) + (0, -2) + (1, 0) = (3, -1)$. Its secret score
# >    is $-18$, so the lender advises a move of length $D_1 = (18 + 3)/2 = 10.5$. The attacker
# >    computes $w_1 = -(10.5 - 9 - 2) = 0.5$.
# > 3. The remaining weight is $w_2 = (-1 - 0.5 \cdot 0) / (-1) = 1$.
# > 4. The copy's clearance is $1 \cdot (0.5 + 1) = 1.5$, so $c = -(0.5 \cdot 2 + 10) + 1.5 = -9.5$.
# >
# > The copy $(0.5, 1, -9.5)$ is half of the lender's $(1, 2, -19)$.

# %% [markdown]
# The code follows the four steps, with the name `away` for $u$. Because `w[k]` is still 0 when we
# reach step 3, the product `w @ away` is the sum over the other features.


# %% tags=["subslide"]
def steal_by_distance(oracle, x):
    p = len(x)
    y = oracle.factual(x)
    counterfactual = oracle.counterfactual(x)
    length = np.linalg.norm(counterfactual - x, oracle.norm)
    away = (x - counterfactual) / length
    k = np.abs(away).argmax()
    w = np.zeros(p)
    for j in range(p):
        if j != k:
            query = x + 2 * away + np.eye(p)[j]  # row j of the identity matrix is e_j
            new_length = np.linalg.norm(oracle.counterfactual(query) - query, oracle.norm)
            w[j] = y * (new_length - length - 2)
    w[k] = (y - w @ away) / away[k]
    return w, intercept(oracle, w, counterfactual, y)


# %% [markdown]
# We attack the six-feature lender under both polyhedral norms. Notice that the number of queries is
# the same for plain counterfactuals, for a useful radius and for an enormous one.

# %% tags=["subslide"]
for q in (1, np.inf):
    for radius in (0, 0.3, 50):
        report(steal_by_distance, q, radius)

# %% tags=["check"]
claim(
    all(
        is_exact(steal_by_distance, order, size, queries=(6, 1))
        for order, size in product((1, np.inf), (0, 0.3, 50))
    ),
    "Six counterfactuals and one label give the whole model at each of these radii.",
)

# %% [markdown] tags=["subslide"]
# The next explorer runs `steal_by_distance` on the two-feature lender, and draws the boundary of
# the copy as a dashed orange line.
#
# **Predict.** Can the lender make this copy wrong by choosing two different norms and a large
# radius?

# %% tags=["subslide"]
explore.safety_ball(steal_by_distance, small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No. In the picture, the first counterfactual leaves half of the map unknown, but with the second
# one the copy is exact. The formulas for the weights do not use the safety ball at all. It enters
# only the formula for the intercept, through a clearance that the attacker can compute.
#
# {{reveal explorer.at(norm="ℓ∞", ball="ℓ2", radius=1)}}
#
# </details>

# %% [markdown]
# **Try it in the notebook.** Set `clearance = 0` in `intercept`, and run that cell and the explorer
# again. The copied boundary is still parallel to the true one, but it now passes through the star.
# Restore the line before you continue.
#
# ## Upper and lower bounds
#
# We finally count all the queries of three attacks on the $\ell_1$ lender, using the package's
# versions. The baseline is lesson 06's bisection, which uses labels alone. The function
# `extract_from_boundary_points` has the published counts, and `extract` runs the distance attack.

# %%
from privlab.extraction import extract, extract_from_boundary_points, extract_from_labels

approved = lender.X[~is_refused][0]
copies = []
query_counts = {}
for radius in (0, 0.3):
    oracles = [make_oracle(1, radius) for _ in range(3)]  # one for each attack
    copies.append(extract_from_labels(oracles[0], approved, applicant))
    copies.append(extract_from_boundary_points(oracles[1], random_state=lesson_seed()))
    copies.append(extract(oracles[2], random_state=lesson_seed()))
    query_counts[radius] = [each.factual_queries + each.counterfactual_queries for each in oracles]

# %% [markdown]
# The plot has two bars for each attack. Notice which attack has bars of different lengths.

# %%
import matplotlib.pyplot as plt

from privlab.explorers import palette, use_course_style

use_course_style()
positions = np.arange(3)
bar_groups = [(0, "plain", palette.BASELINE, 0.2), (0.3, "robust", palette.DEFENSE, -0.2)]

# %% tags=["slide"]
for radius, name, color, offset in bar_groups:
    label = f"{name} counterfactuals (ρ = {radius})"
    bars = plt.barh(positions + offset, query_counts[radius], 0.4, color=color, label=label)
    plt.bar_label(bars, padding=3)
plt.yticks(positions, ["labels alone", "published count", "distance attack"])
plt.title("Robustness raises the published count, but not that of the distance attack")
plt.xlabel("labels and counterfactuals together")
plt.margins(x=0.1)
plt.legend(loc="upper right")
plt.show()

# %% tags=["check"]
claim(all(copy.error(truth) < 1e-5 for copy in copies), "All three attacks copy the lender.")
claim(
    query_counts[0][1:] == [8, 7] and query_counts[0.3][1:] == [14, 7],
    "Robustness raises the published count from 8 to 14, while the distance attack stays at 7.",
)

# %% [markdown]
# The published counts are correct, because $2p + 2$ queries really are enough. To see why they give
# the lender no guarantee, we must distinguish two kinds of statement.

# %% [markdown] tags=["slide"]
# > **Definition (Upper and lower bound).** Fix a threat model and the accuracy that a copy must
# > have. An **upper bound** on the attacker's cost says that *some* attack succeeds with this many
# > queries. A **lower bound** says that *every* successful attack needs at least this many.

# %% [markdown]
# One working attack proves an upper bound, whereas a lower bound must also cover the attacks that
# nobody has invented yet. Only a lower bound is a guarantee for the defender. When a defense raises
# an upper bound, extraction may have become harder, or the defense may have hindered only one
# particular attack, as happened here.
#
# Our own count of $p$ counterfactuals and one label is also only an upper bound. Under a polyhedral
# norm, each further counterfactual seems to reveal just one new number, which suggests that little
# more can be saved. However, this is not a proof, and fewer queries can be enough when most weights
# are zero, as Exercise 3 of lesson 07 showed.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A robust counterfactual of a linear classifier lies past the boundary, where the absolute value
#   of the score equals the clearance $\kappa = \rho \lVert w \rVert_{*,\text{ball}}$.
# - In our experiment, such advice survived retraining far more often, but required longer moves.
# - The length of the move is $(|f(x)| + \kappa) / \lVert w \rVert_*$. For two queries with the same
#   label, a fixed $\kappa$ cancels in the difference of the lengths.
# - If the attacker knows both norms and the radius, and may submit any vector, then $p$ exact
#   counterfactuals and one label give the model, up to a positive factor, at any fixed radius. If
#   the norm of the move is smooth, one of each is enough.
# - The cost of a known attack is an upper bound, and a guarantee requires a lower bound.
# - If you deploy such a model, choose the radius to help applicants, and not to stop attackers.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import robust_counterfactuals as exercises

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
# **Exercise 1. The cost for an applicant.** *Easy, about 5 minutes.*
#
# A lender has a linear classifier with the weights `w`, and measures moves in $\ell_1$. It wants
# its advice to work even if an applicant misses *every* feature by up to `radius`. Return the
# length of the robust move minus the length of the plain move. You may call `dual_norm(w, q)`.


# %%
def extra_distance(w, radius):
    ### BEGIN SOLUTION
    # The points that miss every feature by at most the radius form an ℓ∞ ball.
    clearance = radius * dual_norm(w, np.inf)
    return clearance / dual_norm(w, 1)
    ### END SOLUTION


exercises.extra_distance.check(extra_distance)

# %% [markdown]
# **Exercise 2. One weight.** *Medium, about 15 minutes.*
#
# The call `ask(query)` returns the exact robust counterfactual of a linear classifier, with moves
# measured in $\ell_1$. The safety ball is fixed, but you know neither its norm nor its radius. The
# point `x` is refused, and may be close to the decision boundary. With at most two calls of `ask`,
# return the weight of the *last* feature, with its sign, divided by the largest absolute weight.


# %%
def steal_last_weight(ask, x):
    ### BEGIN SOLUTION
    move = ask(x) - x
    length = np.linalg.norm(move, 1)
    away = -move / length
    query = x + 2 * away + np.eye(len(x))[-1]
    new_length = np.linalg.norm(ask(query) - query, 1)
    y = -1
    return y * (new_length - length - 2)
    ### END SOLUTION


exercises.last_weight.check(steal_last_weight)

# %% [markdown]
# **Exercise 3. Rounded counterfactuals.** *Medium, about 15 minutes.*
#
# The call `ask(query)` returns the plain $\ell_2$ counterfactual of a linear classifier, but rounds
# each feature to one decimal place. The point `x` is refused. With at most two calls of `ask`,
# return the weights $w$, scaled to Euclidean length 1 and correct to five digits.
#
# Rounding changes each entry of a move by at most 0.05, however long the move is, and you may
# submit any vector. Afterwards, consider which rule on the application form would stop your attack.


# %%
def steal_despite_rounding(ask, x):
    ### BEGIN SOLUTION
    # An error of 0.05 hardly changes the direction of a very long move, so we query a point far on
    # the refused side. A form that accepts only plausible values would prevent this.
    rough_move = ask(x) - x
    far_query = x - 1e7 * rough_move
    long_move = ask(far_query) - far_query
    return long_move / np.linalg.norm(long_move)
    ### END SOLUTION


exercises.rounded.check(steal_despite_rounding)

# %% [markdown]
# **Exercise 4. Approximate counterfactuals.** *Easy, about 10 minutes.*
#
# A lender with a linear classifier searches for counterfactuals only approximately. For the refused
# point `x` it has returned `advice`, an approved point that is neither the nearest one nor on the
# decision boundary. The call `ask_label(query)` returns $+1$ or $-1$, and you may make at most 50
# calls. Return the boundary point on the segment from `x` to `advice`, correct to five digits.
# Afterwards, compare the cost of $p$ such points with that of extraction from labels alone.


# %%
def boundary_point(ask_label, x, advice):
    ### BEGIN SOLUTION
    # This is lesson 06's bisection, at the same cost. The advice supplies only its approved end.
    yes = advice
    no = x
    for _ in range(45):
        midpoint = (yes + no) / 2
        if ask_label(midpoint) == +1:
            yes = midpoint
        else:
            no = midpoint
    return yes
    ### END SOLUTION


exercises.heuristic.check(boundary_point)

# %% [markdown]
# **Exercise 5. Build an attack on a random radius.** *Hard, about 45 minutes.*
#
# A lender with a linear classifier has learned of the distance attack. It now draws a new secret
# radius between 0.1 and 1 for every query, so that the clearance no longer cancels in the
# difference of two lengths. It has also stopped giving labels. Both norms are $\ell_1$, and no two
# weights have the same absolute value.
#
# The call `ask(query)` returns the exact robust counterfactual of any vector. You may make at most
# $p + 30$ calls, where $p$ is `len(x)`, and you know that `x` was refused. Return the pair
# `(w, c)`, up to a positive factor. Its error, which is its distance from the true $(w, c)$ after
# both are scaled to length 1, must be below $10^{-5}$, and so must the error of $w$ alone.
#
# Averaging so few lengths will not be accurate enough. For the weights, note that the radius
# changes a length by less than 1, however long the move is. For the intercept, you need a point of
# the decision boundary, so consider what a move reveals that does not depend on the radius.


# %%
def steal_despite_noise(ask, x):
    ### BEGIN SOLUTION
    p = len(x)
    counterfactual = ask(x)
    move = counterfactual - x
    length = np.linalg.norm(move, 1)
    away = -move / length

    # This is the distance attack with huge steps, so new_length = length + step * (2 - w[j]),
    # apart from an error below 1. Dividing by the step makes that error negligible.
    step = 1e8
    w = np.zeros(p)
    for j in range(p):
        query = x + step * (2 * away + np.eye(p)[j])
        new_length = np.linalg.norm(ask(query) - query, 1)
        w[j] = (length + 2 * step - new_length) / step

    # A query is refused exactly when its move has the same direction as the move of x.
    # These labels let us find a boundary point by bisection.
    yes = counterfactual
    no = x
    for _ in range(28):
        midpoint = (yes + no) / 2
        new_move = ask(midpoint) - midpoint
        if new_move @ move > 0:
            no = midpoint
        else:
            yes = midpoint
    c = -yes @ w
    return w, c
    ### END SOLUTION


exercises.random_radius.check(steal_despite_noise)

# %% [markdown]
# **To discuss.** A vendor says, "The best known attack on our system needs a million queries." What
# would you ask next? What kind of statement would satisfy you?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### An attack with the published count
#
# Here is our reconstruction of an attack with $p + 1$ robust counterfactuals and $p + 1$ labels. It
# assumes that $\rho > 0$, and that the lender always uses the same direction $v$. Each query gives
# one equation $w \cdot x' + c + y \kappa = 0$ for the $p + 2$ unknowns in $(w, c, \kappa)$. Because
# the scale is free, $p + 1$ linearly independent equations are enough.
#
# The attacker submits $x$, and then $p - 1$ points that differ from $x$ in directions perpendicular
# to its move. However, if all these queries have the same label, then their equations contain $c$
# and $\kappa$ only in the sum $c + y \kappa$, and cannot separate them. She therefore also submits
# the first counterfactual as a query, because it is certain to have the other label.

# %%
from scipy.linalg import null_space


def collect_equations(oracle, x):
    first = oracle.counterfactual(x)
    equations = [np.append(first, [1, oracle.factual(x)])]
    queries = [first]
    for direction in null_space([first - x]).T:
        queries.append(x + direction)
    for query in queries:
        counterfactual = oracle.counterfactual(query)
        y = oracle.factual(query)
        equations.append(np.append(counterfactual, [1, y]))
    return np.array(equations)  # shape (p + 1, p + 2), with the rows (x', 1, y)


# %% [markdown]
# As in lesson 06, the last right singular vector of this matrix is a null vector, and so a multiple
# of $(w, c, \kappa)$. The true clearance is positive, which tells us whether to negate the copy.


# %%
def steal_two_planes(oracle, x):
    equations = collect_equations(oracle, x)
    _, _, right_singular_vectors = np.linalg.svd(equations)
    null_vector = right_singular_vectors[-1]
    w = null_vector[:-2]
    c = null_vector[-2]
    clearance = null_vector[-1]
    if clearance > 0:
        return w, c
    return -w, -c


report(steal_two_planes, q=1, radius=0.3)
report(steal_two_planes, q=np.inf, radius=0.3)

# %% tags=["check"]
claim(
    all(is_exact(steal_two_planes, order, 0.3, queries=(7, 7)) for order in (1, np.inf)),
    "Seven counterfactuals and seven labels give the whole model under both norms.",
)

# %% [markdown]
# ### Two more realistic lenders
#
# A real lender need not publish its radius, and should not advise anyone to change her age. The
# next two exercises show that a secret but fixed radius, or one feature that the advice never
# changes, costs the attacker at most one more counterfactual under $\ell_2$.

# %% [markdown]
# **Exercise 6. A secret radius.** *Medium, about 10 minutes.*
#
# A lender with a linear classifier keeps its fixed radius $\rho$ secret. Both norms are $\ell_2$,
# the point `x` is refused, and `ask(query)` returns the exact robust counterfactual of any query,
# whether it is refused or approved. Return $\rho$, with at most two calls of `ask`.


# %%
def steal_radius(ask, x):
    ### BEGIN SOLUTION
    # The two counterfactuals lie at the distance ρ from the boundary, on opposite sides of it.
    # Under any norms, their midpoint is on the boundary, which the package's `extract` uses.
    first = ask(x)
    second = ask(first)
    return np.linalg.norm(second - first) / 2
    ### END SOLUTION


exercises.secret_radius.check(steal_radius)

# %% [markdown]
# **Exercise 7. An immutable feature.** *Medium, about 20 minutes.*
#
# A feature that an applicant cannot change, such as her age, is called **immutable**. The call
# `ask(query)` returns the point of a linear classifier's decision boundary that is nearest in
# $\ell_2$, among those that have the same *last* feature as the query. You may still give that
# feature any value in your queries. The point `x` is refused. With at most two calls of `ask`,
# return all of $w$, scaled so that the weights other than the last have Euclidean length 1.


# %%
def steal_immutable(ask, x):
    ### BEGIN SOLUTION
    # The first move gives all the weights except the last, where it has a 0.
    counterfactual = ask(x)
    move = counterfactual - x
    w = move / np.linalg.norm(move)

    # Adding 1 to the last feature of a boundary point makes its score equal to the last weight.
    # The next move must cancel that score by changing the other features.
    query = counterfactual + np.eye(len(x))[-1]
    new_move = ask(query) - query
    w[-1] = -new_move @ w
    return w
    ### END SOLUTION


exercises.immutable.check(steal_immutable)

# %% [markdown]
# ### The paper and this lesson
#
# | | Otto, Kurtz, den Hertog and Birbil | This lesson |
# |---|---|---|
# | Robust, with a smooth norm | One counterfactual and one label | The same |
# | Robust, with a polyhedral norm | $p + 1$ counterfactuals and $p + 1$ labels | Our reconstruction has the same count. The distance attack uses $p$ counterfactuals and one label |
# | Conclusion | Polyhedral norms and robustness both protect the model | Polyhedral norms raise the cost of the cheapest attack that we know. Robustness with a known safety ball does not |
#
# The distance attack, the retraining experiment and the lenders of the exercises are this course's
# additions.

# %% [markdown]
# **At the paper's scale.** With 100 features and a polyhedral norm, robustness raises the published
# count from 102 queries to 202, whereas the distance attack takes 101 in both cases. See
# [all the stored results](claims.md#extraction).

# %% [markdown]
# ## Sources
#
# {{checked}} The length of a robust move was also compared with a linear program, and every copy
# with the model that it was taken from.
#
# - The data: Hofmann, *Statlog (German Credit Data)*, 1994.
#
# **Read next**
#
# - Otto, Kurtz, den Hertog and Birbil,
#   [Linear Model Extraction via Factual and Counterfactual Queries](https://arxiv.org/abs/2602.09748),
#   2026, which gives the query counts. As you read, ask of each count whether it is an upper or a
#   lower bound, and which kind the conclusion about robustness would need.
#
# {{next}}
