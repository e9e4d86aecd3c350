# /// lesson
# part = "Stealing a model"
# question = "How much of a model does an explanation reveal?"
# minutes = 110
# builds_on = ["06"]
# lecture_minutes = 70
# show = """
#   the norm ball. Go from q = 1 to q = 1.1, and one explanation determines every label on the map.
# """
# misconception = """
#   that a counterfactual explanation reveals only one point. Because that point is the *nearest*
#   one, it also gives information about the normal vector of the decision boundary.
# """
# discussion = """
#   the model is not safe, because the limit does not stop customers from combining their
#   explanations. Under a smooth norm, one exact explanation is enough. Under ℓ1 or ℓ∞, the six
#   counterfactuals are six points of the decision boundary, and they determine it if their five
#   differences from the first point are linearly independent. A lender that gives exact
#   counterfactuals of a linear model should therefore assume that the model will become public.
# """
# ///

# %% [markdown] tags=["slide"]
# # 07 · Extraction from counterfactuals
#
# A lender begins to explain its refusals: *"You would have been approved if your loan were 15
# months shorter and you were 6 years older."* Such a **counterfactual explanation** seems to reveal
# only one point. **How many explanations does an attacker need to copy the whole model?**
#
# After this lesson you will be able to:
#
# - compute the counterfactual explanation of a linear classifier under three common norms;
# - recover the classifier from a single explanation when the norm is smooth;
# - recover it from $p + 1$ explanations under the other two norms, where $p$ counts the features.
#
# *{{time}} There are two sittings of just under an hour. We continue from {{builds_on}}.*

# %% [markdown]
# ## A reminder of lesson 06
#
# In **model extraction**, an attacker copies a model by sending it queries. Our victim is a lender
# that describes each applicant by a vector $x$ of $p$ features. The features are standardized, so 0
# is the average and one unit is a standard deviation.

# %% [markdown] tags=["slide"]
# > **Definition (Linear classifier).** A linear classifier with weights $w \ne 0$ and intercept $c$
# > computes the **score**
# >
# > $$f(x) = w \cdot x + c.$$
# >
# > Its **label** is $y = +1$ (approved) if $f(x) \ge 0$, and $y = -1$ (refused) otherwise. The
# > points with $f(x) = 0$ form the **decision boundary**, which is a line for two features and a
# > hyperplane in general.

# %% [markdown]
# If $z_1$ and $z_2$ both lie on the decision boundary, then subtracting $f(z_2) = 0$ from
# $f(z_1) = 0$ gives $w \cdot (z_1 - z_2) = 0$. The vector $w$ is therefore perpendicular to every
# direction within the boundary, and is called its **normal vector**. It points toward the approved
# side.
#
# Multiplying $w$ and $c$ by the same positive number changes no label, so any positive multiple of
# $(w, c)$ is a perfect copy. In lesson 06 the attacker saw only labels, and located points of the
# boundary by bisection, which repeatedly halves the segment between an approved and a refused
# point. With six features, an accurate copy cost more than a hundred queries.

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the $p$ features, that the model is linear, and how the lender measures distance |
# | **can** | submit any vector $x$, and ask for its label or for its exact counterfactual explanation |
# | **wants** | the weights $w$ and the intercept $c$, up to a positive factor |

# %% [markdown]
# This lender is idealized. It explains approvals as well as refusals, and it may advise any change,
# even a change of age. Real systems round their explanations, search for them only approximately,
# and keep some features fixed. The exercises of lesson 08 study these three cases.
#
# ## Counterfactual explanations
#
# A useful explanation asks the applicant for the smallest change that reverses the decision. To say
# which change is the smallest, the lender needs a **norm**, which measures the length of a vector.

# %% [markdown] tags=["slide"]
# > **Definition (Norm and norm ball).** For an order $q \ge 1$, the $\ell_q$ norm of a vector $d$
# > is
# >
# > $$\lVert d \rVert_q = \left(|d_1|^q + \dots + |d_p|^q\right)^{1/q}.$$
# >
# > The $\ell_1$ norm is the sum of the absolute values, and the $\ell_2$ norm is the Euclidean
# > length. The limit for large $q$ is the $\ell_\infty$ norm,
# > $\lVert d \rVert_\infty = \max_j |d_j|$.
# >
# > The **norm ball** with center $x$ and radius $r$ is the set of all points $z$ with
# > $\lVert z - x \rVert_q \le r$.

# %% [markdown] tags=["subslide"]
# > **Definition (Counterfactual explanation).** The counterfactual explanation of $x$, or its
# > **counterfactual** for short, is a point $x'$ of the decision boundary that is nearest to $x$:
# >
# > $$x' \text{ minimizes } \lVert z - x \rVert_q \text{ among all } z \text{ with } f(z) = 0.$$
# >
# > We call the advised change $d = x' - x$ the **move**.

# %% [markdown]
# For a refused applicant, $x'$ is the nearest approved point. For an approved applicant, it is the
# nearest point beyond which refusals begin. We will use one small example throughout the lesson.

# %% [markdown] tags=["subslide"]
# > **Example (Ana).** A lender has $w = (1, 2)$ and $c = -19$. Ana applies with $x = (2, 1)$ and is
# > refused, because her score is $2 + 2 - 19 = -15$. Here are three points with a score of 0.
# >
# > | Point | Move $d$ | $\lVert d \rVert_1$ | $\lVert d \rVert_2$ | $\lVert d \rVert_\infty$ |
# > |---|---|---|---|---|
# > | (2, 8.5) | (0, 7.5) | **7.5** | 7.5 | 7.5 |
# > | (5, 7) | (3, 6) | 9 | **6.71** | 6 |
# > | (7, 6) | (5, 5) | 10 | 7.07 | **5** |
# >
# > Each norm has its shortest move, shown in bold, in a different row.

# %% [markdown]
# To find a counterfactual geometrically, let a norm ball around the applicant grow until it first
# touches the decision boundary. The next two cells draw the three balls around Ana that have the
# bold radii. The function `ball_surface` takes evenly spaced directions, and scales each one so
# that its $\ell_q$ norm equals the radius.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab.explorers import palette, use_course_style


def ball_surface(center, radius, q, count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])  # shape (count, 2)
    lengths = np.linalg.norm(directions, q, axis=1, keepdims=True)  # shape (count, 1)
    return center + directions * (radius / lengths)


use_course_style()
ana = np.array([2, 1])
examples = [("ℓ1", 1, [2, 8.5], "-"), ("ℓ2", 2, [5, 7], "--"), ("ℓ∞", np.inf, [7, 6], ":")]

# %% tags=["subslide"]
plt.axline((5, 7), (7, 6), color=palette.VICTIM, label="decision boundary")
for name, q, point, style in examples:
    radius = np.linalg.norm(point - ana, q)
    surface = ball_surface(ana, radius, q, count=200)
    plt.fill(surface[:, 0], surface[:, 1], fill=False, linestyle=style, label=f"{name} ball")
    plt.plot(point[0], point[1], "*", color=palette.ATTACKER, markersize=15)
plt.plot(ana[0], ana[1], "kx", label="Ana")
plt.title("Each ball touches the boundary at a different counterfactual (star)")
plt.gca().set(xlabel="feature 1", ylabel="feature 2", xlim=(-7, 27), ylim=(-7, 11), aspect=1)
plt.legend(loc="upper right")
plt.show()

# %% tags=["check"]
from privlab import claim, extraction

claim(
    all(
        np.allclose(extraction.LinearOracle([1, 2], 19, norm=order).counterfactual(ana), nearest)
        for _, order, nearest, _ in examples
    ),
    "The three points of the table are Ana's counterfactuals under ℓ1, ℓ2 and ℓ∞.",
)

# %% [markdown]
# No ball crosses the boundary, so each star is the nearest of *all* boundary points under its norm.
# The $\ell_1$ ball is a diamond and the $\ell_\infty$ ball is a square, and both touch the boundary
# with a corner. Norms whose balls have flat sides and corners are called **polyhedral**. For
# $1 < q < \infty$ the ball has no corners, and we call the norm **smooth**, or differentiable.
#
# ## What one explanation reveals
#
# We now take the attacker's view of lesson 06's two-feature lender, a logistic regression on the
# German Credit data. The attacker receives one label and one counterfactual. If all the linear
# classifiers that would have given these two results agree on the label of some other point, then
# the attacker can deduce that label without asking.

# %% [markdown] tags=["slide"]
# The left panel shows the lender's side. The right panel shades the points that the attacker can
# deduce to be approved ("known yes") or refused ("known no"), and leaves the others white. You can
# drag the applicant anywhere inside the dotted square.
#
# **Predict.** At $q = 2$, the attacker can deduce every label on the map. Does this remain true at
# $q = 1.1$, where the ball is almost a diamond? Does it remain true at $q = 1$?

# %% tags=["subslide"]
from privlab.explorers import extraction_from_counterfactuals as explore
from privlab.extraction import train_lender

small_lender = train_lender(features=["duration", "age"])
explore.norm_ball(lender=small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It remains true at $q = 1.1$, which the picture shows. The boundary must touch the ball at the
# counterfactual without entering it. This ball looks pointed but is still smooth, so only one line,
# its tangent, can do that. The move changes the age by 0.00045 and not by 0, and this tiny number
# determines the tangent's slope.
#
# It fails at exactly $q = 1$, where about half of the map turns white, because many different lines
# can touch a corner.
#
# {{reveal explorer.at(q=1.1)}}
#
# </details>

# %% [markdown]
# ## Extraction under the ℓ2 norm
#
# We now turn this picture into a formula, starting with the Euclidean norm. Because the score is
# linear, a move $d$ changes it from $f(x)$ to $f(x + d) = f(x) + w \cdot d$. The move therefore
# ends on the decision boundary exactly when
#
# $$w \cdot d = -f(x).$$
#
# To find the shortest such move, we split it into a part along the normal vector and a part
# perpendicular to it. That is, we write $d = t w + u$, where $t$ is a number and $w \cdot u = 0$.
# Then $w \cdot d = t \lVert w \rVert_2^2$, so the condition above fixes
# $t = -f(x)/\lVert w \rVert_2^2$, whatever $u$ is. By Pythagoras' theorem, the squared length of
# the move is $t^2 \lVert w \rVert_2^2 + \lVert u \rVert_2^2$, which is smallest for $u = 0$. The
# shortest move is thus
#
# $$d = -\frac{f(x)}{\lVert w \rVert_2^2} \, w.$$
#
# **The move is the secret weight vector, multiplied by one number.** Suppose that $x$ is not on the
# boundary, where the move would be 0. That number is then positive for a refused applicant, who has
# $f(x) < 0$ and $y = -1$, and negative for an approved one. In both cases $\hat{w} = -y \, d$ is a
# positive multiple of $w$, where the hat marks the attacker's copy.
#
# The attacker also knows that $x'$ has a score of 0, and solving $\hat{w} \cdot x' + \hat{c} = 0$
# gives the matching intercept $\hat{c} = -\hat{w} \cdot x'$.

# %% [markdown] tags=["slide"]
# > **Example (Extraction under ℓ2).** The lender has $w = (1, 2)$ and $c = -19$, and Ana at
# > $x = (2, 1)$ has the score $-15$. Since $\lVert w \rVert_2^2 = 5$, her move is
# > $d = \frac{15}{5} (1, 2) = (3, 6)$, and her counterfactual is $x' = (5, 7)$.
# >
# > The attacker sees only $x$, $x'$ and the label $y = -1$, and computes
# >
# > $$\hat{w} = x' - x = (3, 6), \qquad \hat{c} = -(3 \cdot 5 + 6 \cdot 7) = -57.$$
# >
# > This is 3 times the lender's $(w, c)$, so the copy makes exactly the same decisions.

# %% [markdown]
# Let us test this on the full lender, which has six features. As in lesson 06, the attacker reaches
# the model only through an **oracle**, an object that answers queries and counts them. Its method
# `factual` returns a label, and its method `counterfactual` returns $x'$. We ask it about the first
# applicant in the data whom the lender refuses.

# %%
from privlab.extraction import Hyperplane, LinearOracle

lender = train_lender()
is_refused = lender.model.predict(lender.X) == -1
applicant = lender.X[is_refused][0]

oracle = LinearOracle.from_estimator(lender.model, norm=2)
counterfactual = oracle.counterfactual(applicant)
move = counterfactual - applicant

# %% [markdown]
# The next cell prints the explanation in the original units, such as months and years, and compares
# the standardized move with the secret weights. Notice that the last column is constant.

# %% tags=["subslide", "exact"]
you_have = lender.mean + lender.scale * applicant
you_need = lender.mean + lender.scale * counterfactual
true_weights = lender.model.coef_[0]
ratios = move / true_weights

print("feature            you have  you need      move    weight  move / weight")
for j, name in enumerate(lender.feature_names):
    explanation = f"{name:17} {you_have[j]:9.1f} {you_need[j]:9.1f}"
    print(f"{explanation} {move[j]:9.3f} {true_weights[j]:9.3f} {ratios[j]:14.3f}")

# %% tags=["check"]
claim(
    np.allclose(ratios, ratios[0]) and ratios[0] > 0,
    "The move equals the weight vector multiplied by one positive number.",
)

# %% [markdown]
# ## Extraction under any smooth norm
#
# For other orders $q$, the move is in general not parallel to $w$. However, the ball is still
# tangent to the decision boundary at $x'$, so the two surfaces have the same normal direction
# there. The attacker knows the ball, and can calculate its normal direction as a gradient.

# %% [markdown] tags=["slide"]
# > **Theorem (Extraction under a smooth norm).** Let $1 < q < \infty$. Let $x$ be a point that is
# > not on the decision boundary, with label $y$, exact counterfactual $x'$ and move $d = x' - x$.
# > Define
# >
# > $$\hat{w}_j = -y \operatorname{sign}(d_j) \, |d_j|^{q-1} \quad \text{for each feature } j, \qquad \hat{c} = -\hat{w} \cdot x'.$$
# >
# > Then $(\hat{w}, \hat{c})$ is a positive multiple of $(w, c)$. One counterfactual and one label
# > therefore determine the classifier, whatever the number of features.

# %% [markdown]
# **Proof.** *Step 1: the gradient.* The move that minimizes $\lVert d \rVert_q$ also minimizes
# $h(d) = \frac{1}{q} \sum_j |d_j|^q$, because $h(d) = \lVert d \rVert_q^q / q$ increases with the
# norm. For $q > 1$, the function $h$ is differentiable everywhere, and entry $j$ of its gradient
# $\nabla h$ is $\operatorname{sign}(d_j) |d_j|^{q-1}$. The theorem's formula thus says
# $\hat{w} = -y \, \nabla h$.
#
# *Step 2: at the shortest move, the gradient is parallel to $w$.* We split the gradient as we split
# the move before, into $\nabla h = t w + u$ with $w \cdot u = 0$. Suppose that $u \ne 0$, and
# replace $d$ by $d - s u$ for a small number $s > 0$. The new move still ends on the boundary,
# because $w \cdot (d - s u) = w \cdot d$. To first order, $h$ changes by
#
# $$-s \, \nabla h \cdot u = -s \, (t w + u) \cdot u = -s \lVert u \rVert_2^2 < 0.$$
#
# The new move would be shorter than the shortest one, which is impossible. Hence $u = 0$ and
# $\nabla h = t w$. In optimization, the number $t$ is called a **Lagrange multiplier**.
#
# *Step 3: the sign.* We now have $\hat{w} = -y t \, w$, and must show that the factor $-y t$ is
# positive. Take the dot product of both sides of $\nabla h = t w$ with $d$, and use first
# $w \cdot d = -f(x)$ and then $f(x) = y \, |f(x)|$:
#
# $$\sum_j |d_j|^q = t \, (w \cdot d) = -t \, f(x) = -y t \, |f(x)|.$$
#
# Since $x$ is not on the boundary, both the sum on the left and $|f(x)|$ are positive, so $-y t$ is
# positive too.
#
# *Step 4: the intercept.* The counterfactual has a score of 0, which means $c = -w \cdot x'$.
# Multiplying this equation by $-y t$ gives $-y t \, c = -\hat{w} \cdot x' = \hat{c}$, so the
# intercept is copied with the same factor as the weights. ∎

# %% [markdown] tags=["subslide"]
# > **Example (Extraction under ℓ3).** A different lender uses $q = 3$. It also refuses Ana at
# > $(2, 1)$ and sends her to $x' = (5, 7)$, so that $d = (3, 6)$. The exponent is $q - 1 = 2$, and
# >
# > $$\hat{w} = (3^2, 6^2) = (9, 36), \qquad \hat{c} = -(9 \cdot 5 + 36 \cdot 7) = -297.$$
# >
# > After dividing by 9, this lender's boundary is $x_1 + 4 x_2 = 33$. Under $\ell_2$, the same
# > explanation meant $x_1 + 2 x_2 = 19$, so this attack needs to know the norm.

# %% [markdown]
# The label is needed because the classifier $(-w, -c)$, which makes the opposite decisions, has the
# same boundary and gives the same counterfactuals. The label of $x'$ would not help, because both
# classifiers give $x'$ the score 0, so the attacker must ask for the label of $x$.
#
# The attack in code follows the theorem line by line. The attribute `oracle.norm` is the order $q$.


# %% tags=["subslide"]
def steal_smooth(oracle, x):
    y = oracle.factual(x)
    counterfactual = oracle.counterfactual(x)
    move = counterfactual - x
    exponent = oracle.norm - 1
    w = -y * np.sign(move) * np.abs(move) ** exponent
    c = -counterfactual @ w
    return w, c


# %% [markdown]
# We measure the **error** of a copy as in lesson 06. We scale the true and the copied $(w, c)$ to
# Euclidean length 1 and take the distance between them, which lies between 0 and 2. The package's
# class `Hyperplane` holds a linear classifier and computes this error.

# %%
truth = Hyperplane.from_estimator(lender.model)  # used only to measure errors


def run_attack(attack, q):
    oracle = LinearOracle.from_estimator(lender.model, norm=q)
    w, c = attack(oracle, applicant)
    error = Hyperplane.from_weights(w, c).error(truth)
    return error, oracle


def report(attack, q):
    error, oracle = run_attack(attack, q)
    cost = f"counterfactuals: {oracle.counterfactual_queries}   labels: {oracle.factual_queries}"
    print(f"q = {q:<5} {cost}   error: {error:.0e}")


# %% [markdown]
# We attack the six-feature lender under four smooth norms. A computer stores about 16 decimal
# digits of a number, so an error near $10^{-15}$ means that the copy is exact apart from rounding.
# Rounding can matter much more when $q$ is very near 1, a case that we study in "Going further".

# %% tags=["subslide"]
for q in (1.5, 2, 3, 10):
    report(steal_smooth, q)

# %% tags=["check"]
from scipy.optimize import LinearConstraint, minimize

claim(
    all(run_attack(steal_smooth, order)[0] < 1e-10 for order in (1.5, 2, 3, 10)),
    "One counterfactual and one label give the whole model under each of the four norms.",
)

needed = truth.b - truth.a @ applicant
on_boundary = LinearConstraint(truth.a, needed, needed)
is_parallel = []
for order in (1.5, 3):
    found = minimize(np.linalg.norm, np.ones(6), args=order, constraints=on_boundary, tol=1e-14).x
    factors = np.sign(found) * np.abs(found) ** (order - 1) / truth.a
    is_parallel.append(np.allclose(factors, abs(factors[0]), rtol=0.01))
claim(all(is_parallel), "The theorem also holds for moves that a general numerical solver finds.")

# %% [markdown] tags=["subslide"]
# The next explorer runs `steal_smooth` on the two-feature lender, and draws the boundary of the
# copy as a dashed orange line.
#
# **Predict.** The theorem excludes $q = 1$, but the code still runs there. Which line does it
# return?

# %% tags=["subslide"]
explore.norm_ball(steal_smooth, small_lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It returns a vertical line through the counterfactual, which is wrong. At $q = 1$ the move changes
# only the duration, so the formula gives age a weight of $\operatorname{sign}(0) = 0$. Step 1 of
# the proof fails here, because $|d_j|$ has no derivative at $d_j = 0$.
#
# The attacker receives no warning, since this line fits the explanation as well as the true
# boundary does. So does every line through the star that stays in the white region.
#
# {{reveal explorer.at(q=1)}}
#
# </details>

# %% [markdown]
# **Try it.** At $q = \infty$ the exponent is infinite, and the function returns no line at all. In
# the notebook, set `exponent = 1` in `steal_smooth`, and run that cell and the explorer again. The
# copy is exact only at $q = 2$, because the function now assumes that the move is parallel to $w$.
# Restore the exponent before you continue.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - The weight vector $w$ is the normal vector of a linear classifier's decision boundary.
# - A counterfactual explanation is a nearest point of that boundary. It lies where a growing norm
#   ball around the applicant first touches the boundary.
# - Under the $\ell_2$ norm, the move to the counterfactual is a multiple of $w$.
# - Under any known $\ell_q$ norm with $1 < q < \infty$, the exact counterfactual and the label of
#   one point that is not on the boundary determine the classifier.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercise 1, after running the notebook's
# first code cell under "Check yourself", which loads the checks. If you close the notebook, run the
# cells above again when you return.
#
# ---
#
# ## Second sitting: the dual norm
#
# A lender who has read the first sitting might switch to a polyhedral norm, $\ell_1$ or
# $\ell_\infty$. To see how much that helps, we need a formula for the counterfactual that uses no
# gradient. The applicant wants to change her score as much as possible for each unit of distance
# that she moves, and the best possible rate has a name.

# %% [markdown] tags=["slide"]
# > **Definition (Dual norm).** Let moves be measured by a norm $\lVert \cdot \rVert$. The dual norm
# > of $w$ is the largest increase in the score that a move $v$ of length 1 can achieve:
# >
# > $$\lVert w \rVert_* = \max_{\lVert v \rVert = 1} w \cdot v.$$
# >
# > A move $v$ that attains this maximum is called a **direction of steepest ascent**.

# %% [markdown]
# We can find the maximum for each of our three norms by giving an upper bound on $w \cdot v$ and a
# move $v$ that attains the bound.
#
# - Under $\ell_1$, the $|v_j|$ add up to 1, so
#   $w \cdot v \le \sum_j |w_j| |v_j| \le (\max_j |w_j|) \sum_j |v_j| = \max_j |w_j|$.
#   We attain this bound by changing only the feature $k$ whose weight has the largest absolute
#   value, with $v_k = \operatorname{sign}(w_k)$.
# - Under $\ell_\infty$, every $|v_j|$ is at most 1, so $w \cdot v \le \sum_j |w_j|$. We attain this
#   bound by changing every feature, with $v_j = \operatorname{sign}(w_j)$.
# - Under $\ell_2$, the Cauchy–Schwarz inequality gives $w \cdot v \le \lVert w \rVert_2$. We attain
#   this bound with $v = w / \lVert w \rVert_2$.
#
# The $\ell_1$ and $\ell_\infty$ norms are thus each other's duals, and $\ell_2$ is its own dual.

# %% [markdown] tags=["subslide"]
# > **Example (Dual norms).** For the weights $w = (1, 2)$ of Ana's lender, we obtain:
# >
# > | Norm of the move | Dual norm $\lVert w \rVert_*$ | Direction of steepest ascent $v$ |
# > |---|---|---|
# > | $\ell_1$ | $\lVert w \rVert_\infty = 2$ | $(0, 1)$ |
# > | $\ell_\infty$ | $\lVert w \rVert_1 = 3$ | $(1, 1)$ |
# > | $\ell_2$ | $\lVert w \rVert_2 = \sqrt{5}$ | $(1, 2)/\sqrt{5}$ |

# %% [markdown] tags=["subslide"]
# > **Theorem (Counterfactual of a linear classifier).** Under any norm, the distance from $x$ to
# > the decision boundary is $|f(x)| / \lVert w \rVert_*$. If $v$ is a direction of steepest ascent,
# > then a counterfactual of $x$ is
# >
# > $$x' = x - \frac{f(x)}{\lVert w \rVert_*} \, v.$$

# %% [markdown]
# **Proof.** A move $d$ of length $D$ is $D$ times a move of length 1, so it raises the score by at
# most $D \lVert w \rVert_*$. It also lowers the score by at most that much, because the opposite
# move $-d$ has the same length. To reach the boundary, the score must change by $|f(x)|$, which
# requires $D \ge |f(x)| / \lVert w \rVert_*$.
#
# The theorem's move has exactly this length, because $v$ has length 1. It also reaches the
# boundary, because $w \cdot v = \lVert w \rVert_*$ gives
#
# $$f(x') = f(x) - \frac{f(x)}{\lVert w \rVert_*} \, (w \cdot v) = f(x) - f(x) = 0.$$
#
# No shorter move reaches the boundary, so $x'$ is a counterfactual. ∎

# %% [markdown] tags=["subslide"]
# > **Example (Two lenders, one explanation).** Ana at $(2, 1)$ has the score $-15$. Under
# > $\ell_\infty$ her move is $\frac{15}{3} (1, 1) = (5, 5)$, and under $\ell_1$ it is
# > $\frac{15}{2} (0, 1) = (0, 7.5)$.
# >
# > A second $\ell_1$ lender has $w = (-1, 2)$ and $c = -15$. It gives Ana the score
# > $-2 + 2 - 15 = -15$, and it too has $\lVert w \rVert_* = 2$ and $v = (0, 1)$. It therefore
# > advises the same move $(0, 7.5)$, although its first weight has the opposite sign.

# %% [markdown]
# No attack can tell these two lenders apart from Ana's explanation and label alone. The move and
# the label reveal $v$, and when $v$ is a corner of the ball, many weight vectors share it. From a
# corner of the $\ell_1$ ball, the attacker learns which weight has the largest absolute value, and
# its sign. Under $\ell_\infty$, if no weight is zero, the attacker learns the signs of all the
# weights, but not their relative sizes.

# %% [markdown] tags=["slide"]
# In the next explorer, the applicant is at the center of each ball, and the arrow is the normal
# vector $w$. The boundary always stays at distance 1, so the star is also the direction $v$.
#
# **Predict.** Under which norms does the star move as you turn $w$ from 20° to 40°? What happens
# under $\ell_1$ at exactly 45°, where the two weights are equal?

# %% tags=["subslide"]
explore.corners()

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The star moves only under $\ell_2$. On the diamond and the square it stays at one corner, so it
# cannot tell the attacker whether the angle is 20° or 40°.
#
# At 45° the boundary lies along a whole side of the diamond. All the points of that side are
# equally near, so $v$ is not unique, and the lender may return any of them. The same happens on the
# square when a weight is zero, at 0° or 90°.
#
# {{reveal explorer.at(degrees=45)}}
#
# </details>

# %% [markdown]
# ## Extraction under a polyhedral norm
#
# A polyhedral norm usually hides the normal vector, but every counterfactual still lies **exactly
# on the decision boundary**. In lesson 06, each boundary point cost a whole bisection, and now it
# costs one query. Two different points determine a line, and $p$ suitably placed points determine a
# hyperplane in $p$ dimensions.
#
# The difficulty is to choose queries whose counterfactuals are suitably placed. When the direction
# $v$ is unique, it depends on $w$ but not on $x$, so the lender moves every query forward or
# backward along the same direction. Two queries that differ only by a multiple of $v$ then receive
# the same counterfactual. For example, Ana's $\ell_1$ lender sends both $(2, 1)$ and $(2, 4)$ to
# $(2, 8.5)$. The attacker therefore first finds this direction, and then chooses queries that
# differ in the other directions.
#
# The next theorem does this with $p$ perpendicular vectors $b_1, \dots, b_p$, each of which is
# submitted as the features of an invented applicant. The query $b_1$ lies along $v$, so it receives
# the same counterfactual as the origin would. Each of the other queries differs from the origin in
# one new direction. The subscripts of $b$ and $z$ number the queries, so $b_1$ and $z_1$ are whole
# vectors, whereas $x_1$ and $w_1$ are single entries.

# %% [markdown] tags=["slide"]
# > **Theorem (Extraction from $p + 1$ counterfactuals).** Suppose that the lender returns exact
# > counterfactuals and always uses the same $v$, as it must when $v$ is unique. Then $p + 1$
# > counterfactuals and one label determine the classifier, by these steps:
# >
# > 1. Ask for the counterfactual of a point $x$ that is not on the boundary, to obtain a move $d$.
# > 2. Choose $p$ mutually perpendicular nonzero vectors $b_1, \dots, b_p$, with $b_1$ parallel to
# >    $d$. Submit each one as a query, and call their counterfactuals $z_1, \dots, z_p$.
# > 3. Find a nonzero solution $(\hat{w}, \hat{c})$ of the $p$ equations
# >    $\hat{w} \cdot z_i + \hat{c} = 0$.
# > 4. Ask for the label of $x$. If the copy gives $x$ the other label, negate $\hat{w}$ and
# >    $\hat{c}$.

# %% [markdown]
# **Proof.** We must show that the equations of step 3 leave only the scale of $(w, c)$ open.
# Subtracting the first equation from the others removes the intercept, and leaves
#
# $$\hat{w} \cdot (z_i - z_1) = 0 \qquad \text{for } i = 2, \dots, p.$$
#
# Every move is parallel to $b_1$, so $z_i = b_i + s_i b_1$ for some number $s_i$. In particular,
# $z_1 = (1 + s_1) \, b_1$, and subtracting this gives
#
# $$z_i - z_1 = b_i + (s_i - s_1 - 1) \, b_1.$$
#
# Because the queries are mutually perpendicular, the dot product of this difference with $b_i$ is
# $\lVert b_i \rVert_2^2 > 0$. Every other difference $z_j - z_1$ contains only $b_j$ and $b_1$, so
# it has the dot product 0 with $b_i$, and so does any linear combination of those differences. No
# difference is therefore a linear combination of the others, which means that the $p - 1$
# differences are linearly independent.
#
# In $p$ dimensions, the vectors that are perpendicular to $p - 1$ linearly independent vectors form
# a single line. The true $w$ is on that line, because every $z_i$ lies on the true boundary, so
# $\hat{w}$ is a multiple of $w$. The first equation, $\hat{c} = -\hat{w} \cdot z_1$, makes
# $\hat{c}$ the same multiple of $c$, and step 4 makes the multiple positive. ∎

# %% [markdown] tags=["subslide"]
# > **Example (Extraction under ℓ1).** The secret score is $f(x) = x_1 + 2 x_2 - 19$.
# >
# > 1. Ana's move is $d = (0, 7.5)$, so the attacker chooses $b_1 = (0, 1)$ and $b_2 = (1, 0)$.
# > 2. These queries have the scores $-17$ and $-18$, so the lender raises their second feature by
# >    $17/2$ and $18/2$. It returns $z_1 = (0, 9.5)$ and $z_2 = (1, 9)$.
# > 3. The difference $z_2 - z_1 = (1, -0.5)$ gives $\hat{w}_1 - 0.5 \hat{w}_2 = 0$. One solution is
# >    $\hat{w} = (0.5, 1)$, with $\hat{c} = -\hat{w} \cdot z_1 = -9.5$.
# > 4. The copy gives Ana the score $1 + 1 - 9.5 < 0$, which agrees with her refusal.
# >
# > The copy $(0.5, 1, -9.5)$ is half of the lender's $(1, 2, -19)$.

# %% [markdown] tags=["subslide"]
# > **Example (Extraction under ℓ∞).** The secret score is again $f(x) = x_1 + 2 x_2 - 19$.
# >
# > 1. Ana's move is $d = (5, 5)$, so the attacker chooses $b_1 = (1, 1)$ and $b_2 = (1, -1)$.
# > 2. These queries have the scores $-16$ and $-20$, so the lender raises both features by $16/3$
# >    and by $20/3$. It returns $z_1 = (19/3, 19/3)$ and $z_2 = (23/3, 17/3)$.
# > 3. The difference $z_2 - z_1 = (4/3, -2/3)$ gives $4 \hat{w}_1 - 2 \hat{w}_2 = 0$. One solution
# >    is $\hat{w} = (1, 2)$, with $\hat{c} = -\hat{w} \cdot z_1 = -19$.
# > 4. The copy refuses Ana, as the lender did, so its sign is already correct.

# %% [markdown]
# In code, steps 3 and 4 are lesson 06's function `plane_through`. It writes the equations as a
# matrix with the rows $(z_i, 1)$, and looks for a **null vector**, which is a nonzero vector that
# the matrix maps to zero. The singular value decomposition (SVD) returns one as its last right
# singular vector.


# %%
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
# For step 2 we use SciPy's `null_space([move])`, whose columns are $p - 1$ unit vectors that are
# perpendicular to the move and to each other. We then attack the six-feature lender under both
# polyhedral norms.

# %% tags=["subslide"]
from scipy.linalg import null_space


def steal_polyhedral(oracle, x):
    move = oracle.counterfactual(x) - x
    along_move = move / np.linalg.norm(move)
    perpendicular = null_space([move]).T  # shape (p - 1, p)
    queries = np.vstack([along_move, perpendicular])  # the rows are b_1, ..., b_p
    boundary_points = [oracle.counterfactual(query) for query in queries]
    label = oracle.factual(x)
    return plane_through(boundary_points, x, label)


report(steal_polyhedral, q=1)
report(steal_polyhedral, q=np.inf)

# %% tags=["check"]
from privlab import lesson_seed

runs = [run_attack(steal_polyhedral, order) for order in (1, np.inf)]
claim(
    all(error < 1e-10 and used.counterfactual_queries == 7 for error, used in runs),
    "Seven counterfactuals and one label give the whole model under both norms.",
)

fresh = LinearOracle.from_estimator(lender.model, norm=1)
package_copy = extraction.extract_from_boundary_points(fresh, random_state=lesson_seed())
claim(
    package_copy.error(truth) < 1e-10 and fresh.counterfactual_queries == 7,
    "The package's version of this attack finds the same model with as many queries.",
)

# %% [markdown]
# The count $p + 1$ is the one published by Otto and colleagues. It says how many counterfactuals
# are enough, and not how many are necessary. You may have noticed that we never used the first
# counterfactual as a boundary point, and in Exercise 2 you will save that query.
#
# The next explorer interrupts `steal_polyhedral` after a given number of counterfactuals, and draws
# a provisional copy that fits what the attacker has seen so far. Under $\ell_1$, this copy has a 0
# for every weight that is not yet known. The explorer also reports the **fidelity**, which is the
# fraction of real applicants on whom the copy and the lender agree.

# %% [markdown] tags=["subslide"]
# **Predict.** Under $\ell_1$, three counterfactuals have revealed two weights and the intercept.
# Will each further counterfactual improve all the remaining weights a little, or reveal one of them
# exactly?

# %% tags=["subslide"]
explore.query_by_query(steal_polyhedral, lender)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Each reveals one weight exactly, as a multiple of the largest weight. The first counterfactual
# identifies the largest weight, that of the checking account, and the second gives the intercept.
# From the third on, each shows how much the checking account must change to compensate for one unit
# of another feature. The five in the picture therefore give four weights.
#
# {{reveal explorer.at(norm="ℓ1", budget=5)}}
#
# </details>

# %% [markdown]
# A short calculation shows what each $\ell_1$ counterfactual reveals. Under this norm the move lies
# along one axis, and `null_space` happens to return the other axes. Each query $b_i$ of
# `steal_polyhedral` thus has a single nonzero entry, which is $+1$ or $-1$, and for simplicity we
# take it to be $+1$. Let $k$ be the feature with the largest weight, here the checking account.
# That weight is positive and the scale of the copy is free, so we can set $w_k = 1$.
#
# The lender changes only entry $k$ of a query, until the score is 0. The counterfactual of $b_1$
# has no other nonzero entry, so its entry $k$ must be $-c$, which reveals the intercept. A later
# query has a 1 in another feature $j$, which adds $w_j$ to the score. Entry $k$ of its
# counterfactual is therefore $-c - w_j$, and subtracting this from $-c$ gives $w_j$. In the
# $\ell_1$ example, these two entries were 9.5 and 9, which gave the weight 0.5.
#
# ## The cost compared with labels alone
#
# Our baseline is the bisection attack of lesson 06, which needs no explanations. To compare the
# attacks, we draw one random lender for each number of features, together with an approved and a
# refused applicant from which the attacks can start. The package stores $w$ as `model.a` and $-c$
# as `model.b`.

# %%
from privlab import lesson_seed

rng = np.random.default_rng(lesson_seed())
random_lenders = {}
for p in [2, 3, 6, 10, 20, 30, 50, 100]:
    model = Hyperplane(rng.normal(size=p), 0.3).normalized()  # w has Euclidean length 1
    approved = 2 * model.a + rng.normal(size=p) / 4  # far on the approved side
    refused = -2 * model.a + rng.normal(size=p) / 4  # far on the refused side
    random_lenders[p] = (model, approved, refused)

# %% [markdown]
# We first copy each lender from labels alone, with the package's version of the bisection attack,
# and record the number of queries and the error.

# %%
from privlab.extraction import extract_from_labels

query_counts = {}
errors = {}
for p, (model, approved, refused) in random_lenders.items():
    oracle = LinearOracle(model.a, model.b)
    copy = extract_from_labels(oracle, approved, refused)
    query_counts["labels", p] = oracle.factual_queries
    errors["labels", p] = copy.error(model)

# %% [markdown]
# We then copy each lender from counterfactuals under three norms, and count the label as a query
# too.

# %%
attacks = [("ℓ1", 1, steal_polyhedral), ("ℓ∞", np.inf, steal_polyhedral), ("ℓ2", 2, steal_smooth)]
for p, (model, _, refused) in random_lenders.items():
    for name, q, attack in attacks:
        oracle = LinearOracle(model.a, model.b, norm=q)
        w, c = attack(oracle, refused)
        query_counts[name, p] = oracle.factual_queries + oracle.counterfactual_queries
        errors[name, p] = Hyperplane.from_weights(w, c).error(model)

print(f"largest error of all the copies: {max(errors.values()):.0e}")

# %% tags=["check"]
claim(
    all(error < (1e-5 if name == "labels" else 1e-10) for (name, _), error in errors.items()),
    "Copies from labels have errors below 0.00001, and copies from counterfactuals are exact.",
)
claim(query_counts["labels", 6] > 100, "With six features, labels alone take over 100 queries.")

# %% [markdown] tags=["slide"]
# **Predict.** The dotted curve shows the cost of a copy from labels alone. With 100 features, by
# what factor do $\ell_1$ counterfactuals reduce the number of queries? By what factor do $\ell_2$
# counterfactuals reduce it?

# %% tags=["subslide"]
explore.dimensions(query_counts)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The factors are about 20 and about 1,000. Each label halves the segment, and
# $2^{20} \approx 10^6$, so six correct digits cost about 20 labels for each weight, or over 2,000
# in all.
#
# Under $\ell_1$ or $\ell_\infty$, one counterfactual replaces a whole bisection, and the attack
# takes $101 + 1 = 102$ queries. Under $\ell_2$, one counterfactual reveals all the weights at once,
# so the attack takes 2 queries for any number of features.
#
# {{reveal explorer.at(p=100)}}
#
# </details>

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Under a known smooth norm, the exact counterfactual and the label of one point that is not on
#   the decision boundary reveal a linear classifier.
# - The dual norm $\lVert w \rVert_*$ is the largest change in the score per unit of distance, so a
#   counterfactual lies at the distance $|f(x)| / \lVert w \rVert_*$.
# - Under $\ell_1$ and $\ell_\infty$, the norm ball usually touches that boundary with a corner, and
#   then many classifiers give the same explanation.
# - Every counterfactual is still a point of that boundary, and $p + 1$ well-chosen counterfactual
#   queries with one label are enough. A polyhedral norm only delays the extraction.
# - If you deploy such a model, count the explanations that you give to all customers together,
#   because they can combine what they receive.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import extraction_from_counterfactuals as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% tags=["subslide"]
exercises.questions.ask(3)

# %% tags=["subslide"]
exercises.questions.ask(4)

# %% [markdown]
# ## Exercises
#
# {{help}}

# %% [markdown]
# **Exercise 1. Letters in real units.** *Medium, about 10 minutes.*
#
# A lender's letter states its explanation in the original units, such as months and years. The
# lender chooses the counterfactual whose *standardized* move, `(counterfactual - x) / scale`, has
# the smallest $\ell_2$ norm, where the array `scale` holds the standard deviation of each feature.
#
# You are given a refused applicant `x` and her `counterfactual`, both in the original units. Return
# the weights $w$ of the score $w \cdot x + c$ for $x$ *in the original units*, scaled to Euclidean
# length 1.


# %%
def weights_from_letter(x, counterfactual, scale):
    ### BEGIN SOLUTION
    # In standardized units, the ℓ2 move of a refused applicant is a positive multiple of w.
    standardized_weights = (counterfactual - x) / scale
    # A standardized weight multiplies feature / scale, so the feature's own weight is this:
    w = standardized_weights / scale
    return w / np.linalg.norm(w)
    ### END SOLUTION


exercises.any_units.check(weights_from_letter)

# %% [markdown]
# **Exercise 2. Save a query.** *Medium, about 15 minutes.*
#
# The attack with $p + 1$ counterfactuals uses its first counterfactual only for the direction of
# the move, although that point also lies on the decision boundary. Extract a linear classifier with
# at most $p$ calls of `ask`, where $p$ is `len(x)`. The call `ask(query)` returns the exact
# counterfactual of `query`, under either $\ell_1$ or $\ell_\infty$, and you know that `x` was
# refused. You may use `null_space` and `plane_through`.
#
# Return one array that holds $w$ followed by $c$, scaled so that $w$ has Euclidean length 1.


# %%
def steal_with_p(ask, x):
    ### BEGIN SOLUTION
    first = ask(x)
    boundary_points = [first]
    # The other queries differ from x in the p - 1 directions that are perpendicular to its move.
    for direction in null_space([first - x]).T:
        boundary_points.append(ask(x + direction))
    w, c = plane_through(boundary_points, x, label=-1)
    return np.append(w, c) / np.linalg.norm(w)
    ### END SOLUTION


exercises.save_a_query.check(steal_with_p)

# %% [markdown]
# **A tool for the last exercise.** A vector is **sparse** if most of its entries are zero. When a
# system has fewer linear equations than unknowns, it usually has many solutions, and the one with
# the smallest $\ell_1$ norm tends to be sparse. You have seen this in Ana's $\ell_1$ move, which is
# the solution of $d_1 + 2 d_2 = 15$ with the smallest $\ell_1$ norm, and which has $d_1 = 0$.
#
# We can find that solution with a linear program, which minimizes a linear function under linear
# constraints. The $\ell_1$ norm is not linear, so we write the unknown vector as `plus - minus`,
# where both parts are nonnegative, and minimize the sum of all their entries. At the minimum, no
# entry is positive in both parts, because lowering both would keep the difference and reduce the
# sum. The sum then equals the $\ell_1$ norm. SciPy's `linprog` keeps its unknowns nonnegative by
# default.

# %% tags=["exact"]
from scipy.optimize import linprog


def smallest_l1_solution(rows, targets):
    """Among the solutions of rows @ solution = targets, return one with the smallest ℓ1 norm."""
    rows = np.array(rows)  # shape (equations, p)
    p = rows.shape[1]
    both_parts = np.hstack([rows, -rows])  # computes rows @ plus - rows @ minus
    result = linprog(np.ones(2 * p), A_eq=both_parts, b_eq=targets)
    plus = result.x[:p]
    minus = result.x[p:]
    return plus - minus


print(smallest_l1_solution(rows=[[1, 2]], targets=[15]))

# %% [markdown]
# **Exercise 3. Build an attack on a sparse lender.** *Hard, about 35 minutes.*
#
# A lender's form has 100 features, but at most five of them have a nonzero weight, and no two of
# those weights have the same absolute value. The lender believes that an attacker needs 100
# counterfactuals, so it allows 40 calls of `ask(query)`, which returns the exact $\ell_1$
# counterfactual. You know that `x` was refused. Return the pair `(w, c)`, up to a positive factor
# and with an error below $10^{-5}$.
#
# Forty boundary points give too few equations to determine 100 weights. However, suppose that you
# draw every entry of your queries at random, for example with
# `np.random.default_rng().normal(size=100)`. The solution with the smallest $\ell_1$ norm is then
# the true sparse one with high probability. This method is called **compressed sensing**, and we
# use it without proof. You may call `smallest_l1_solution(rows, targets)`. Your equations must
# exclude the solution $w = 0$, which you can do by fixing the value of one weight that you know to
# be nonzero.


# %%
def steal_sparse(ask, x):
    ### BEGIN SOLUTION
    p = len(x)
    rng = np.random.default_rng()
    first = ask(x)

    # The difference of two boundary points is perpendicular to w.
    rows = []
    targets = []
    for _ in range(39):
        query = rng.normal(size=p)
        rows.append(ask(query) - first)
        targets.append(0)

    # The first move reveals the largest weight and its sign. Fixing it at ±1 excludes w = 0.
    move = first - x
    largest = np.abs(move).argmax()
    rows.append(np.eye(p)[largest])
    targets.append(np.sign(move[largest]))

    w = smallest_l1_solution(rows, targets)
    c = -first @ w
    return w, c
    ### END SOLUTION


exercises.sparse.check(steal_sparse)

# %% [markdown]
# **To discuss.** The six-feature lender allows each customer only one query, and six refused
# customers post their applications and explanations on a forum. Is the model safe? If applicants
# have a right to useful advice, what can a lender with a linear model still keep secret?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Another way to compute the shaded map
#
# Lesson 06 deduced new labels from known ones. A label $y_i$ at a point $x_i$ gives the constraint
# $y_i (w \cdot x_i + c) \ge 0$ on the unknown classifier, and a linear program tests whether these
# constraints force the sign of the score at another point. We can reuse that method, because one
# explanation gives the attacker many **free labels**, which cost no further query.
#
# 1. No boundary point is nearer to $x$ than $x'$ is. Every point $z$ of the norm ball that reaches
#    $x'$ therefore lies on the applicant's side or on the boundary, so $y f(z) \ge 0$.
# 2. The counterfactual has $f(x') = 0$. This is the same as the two constraints $f(x') \ge 0$ and
#    $-f(x') \ge 0$, so we enter $x'$ twice, once with each label.
#
# The ball has infinitely many points, but if the constraint holds at two points, then it also holds
# on the segment between them. The corners are therefore enough for a diamond or a square. On a
# smooth ball we use `count` points of the surface, so we may deduce fewer labels than are possible,
# but never a wrong one. The first explorer lost no labels, because it used the ball's tangent, as
# our theorem does. One can also write the whole ball as a single constraint on a norm, which gives
# a generalization of a linear program that is called a **conic program**.


# %%
def free_labels(x, y, counterfactual, q, count):
    radius = np.linalg.norm(counterfactual - x, q)
    surface = ball_surface(x, radius, q, count)  # a multiple of 8 includes every corner
    points = np.vstack([surface, counterfactual, counterfactual])
    labels = np.append(np.full(count, y), [+1, -1])
    return points, labels


# %% [markdown]
# **Predict.** The explorer shades the labels that follow from the output of `free_labels`. Under
# which of the three norms does the shaded area grow when you use more points?

# %%
explore.what_is_settled(free_labels, small_lender)

# %% [markdown]
# <details><summary><b>Answer</b></summary>
#
# It grows only under $\ell_2$. The boundary passes through the counterfactual, and must keep all
# the points of the surface on one side. As the points on the circle become denser, the two that are
# next to the counterfactual leave the line less room to turn, and the white region shrinks to the
# thin wedges in the picture. On a diamond or a square, the new points lie between corners that were
# already included, so they add no information.
#
# {{reveal explorer.at(norm="ℓ2", count=64)}}
#
# </details>

# %% [markdown]
# **Try it in the notebook.** Pass `1.1 * radius` to `ball_surface` in `free_labels`. The ball now
# crosses the boundary, so some of its labels are false. The explorer reports either that no line
# fits them or that some deduced labels are wrong.
#
# ### A smooth norm that is almost polyhedral
#
# The theorem for smooth norms assumes exact arithmetic, and a lender could try to exploit that by
# choosing $q$ just above 1. That theorem says that $|w_j|$ is proportional to $|d_j|^{q-1}$, so
# $|d_j|$ is proportional to $|w_j|^{1/(q-1)}$. At $q = 1.02$ this exponent is 50. A feature whose
# weight is 0.4 times the largest then moves only $0.4^{50} \approx 10^{-20}$ times as far as the
# feature with the largest weight. With 16 decimal digits, such a change is lost when it is added to
# a feature value such as 1.5, and `steal_smooth` concludes that the weight is 0.
#
# An attacker who knows this defense has two replies. The first is to ask about the origin $x = 0$,
# because even a tiny number keeps its 16 digits when it is added to 0. This requires $c \ne 0$, so
# that the origin is not on the boundary. The second is to use `steal_polyhedral`, whose proof needs
# only that the lender always uses the same $v$. The next cell prints the errors of the original
# attack and of both replies.


# %%
def steal_at_origin(oracle, x):
    origin = np.zeros(len(x))
    return steal_smooth(oracle, origin)


orders = [1.01, 1.02, 1.03, 1.05, 1.07, 1.1, 1.15, 1.2, 1.3]
print("q      steal_smooth  steal_at_origin  steal_polyhedral")
for q in orders:
    smooth_error, _ = run_attack(steal_smooth, q)
    origin_error, _ = run_attack(steal_at_origin, q)
    polyhedral_error, _ = run_attack(steal_polyhedral, q)
    print(f"{q:<5} {smooth_error:13.0e} {origin_error:16.0e} {polyhedral_error:17.0e}")

# %% tags=["check"]
claim(
    run_attack(steal_smooth, 1.02)[0] > 0.01,
    "At q = 1.02, steal_smooth returns a wrong model from the real applicant's counterfactual.",
)
claim(
    all(run_attack(steal_at_origin, order)[0] < 1e-10 for order in orders),
    "At the origin, one counterfactual and one label are enough at every order in the table.",
)
claim(
    all(run_attack(steal_polyhedral, order)[0] < 1e-10 for order in orders),
    "steal_polyhedral is also exact at every order in the table.",
)

# %% [markdown]
# At these orders, the defense therefore does not raise the attacker's cost at all. If $q$ is so
# near 1 that some changes are too small for the computer to store, even at the origin, then the
# seven counterfactuals of `steal_polyhedral` are still enough.
#
# ### A lender that chooses among equally near points
#
# The theorem with $p + 1$ counterfactuals assumes that the lender always uses the same direction
# $v$. This direction is not unique under $\ell_1$ if several weights share the largest absolute
# value, nor under $\ell_\infty$ if some weights are zero. Such a lender could try to confuse the
# attacker by returning a random point of the side with which the ball touches the boundary. The
# next cell attacks a lender that has both kinds of weights.

# %%
tied = Hyperplane.from_weights([2, -2, 2, 0, 0, 1], -0.5)

tied_errors = []
for q in (1, np.inf):
    oracle = LinearOracle(tied.a, tied.b, norm=q, ties="random", random_state=lesson_seed())
    random_move = oracle.counterfactual(applicant) - applicant
    w, c = steal_polyhedral(oracle, applicant)
    error = Hyperplane.from_weights(w, c).error(tied)
    tied_errors.append(error)
    print(f"q = {q:<4} one move: {random_move.round(2)}   error: {error:.0e}")

# %% tags=["check"]
claim(max(tied_errors) < 1e-10, "Random points of a side do not stop the attack under either norm.")

# %% [markdown]
# The attack still succeeds, because every counterfactual is on the boundary, and points drawn from
# a whole side almost always have linearly independent differences. However, a lender that chooses
# among the equally near points so that two counterfactuals coincide does defeat these particular
# steps. Lesson 08 presents an attack that works with any first counterfactual, and then uses only
# the lengths of the moves, which no such choice can change.
#
# ### The paper and this lesson
#
# | | Otto, Kurtz, den Hertog and Birbil | This lesson |
# |---|---|---|
# | Smooth norm | One counterfactual, and one label for the side | The same. Near $q = 1$, the query must be chosen to avoid rounding errors |
# | $\ell_1$ and $\ell_\infty$ | $p + 1$ counterfactuals | The same count, and one label for the side |
# | Counterfactuals that are not corners | They do not stop extraction | Tested with random choices, on equal and zero weights |
# | Labels that can be deduced | Conic programs | Linear constraints, from the tangent or from points of the norm ball |
#
# The query counts are the paper's. The steps that achieve them are our own reconstruction, and may
# differ from those of the authors. The sparse lender is this course's addition.

# %% [markdown]
# **At the paper's scale.** We copied random models with 100 features to within rounding error, from
# 1 counterfactual under a smooth norm and from 101 under a polyhedral norm. Each copy also took one
# label. See [all the stored results](claims.md#extraction).

# %% [markdown]
# ## Sources
#
# {{checked}} The formula for smooth norms was also compared with a numerical solver, and every copy
# with the model that it was taken from.
#
# - The data: Hofmann, *Statlog (German Credit Data)*, 1994.
#
# **Read next**
#
# - Otto, Kurtz, den Hertog and Birbil,
#   [Linear Model Extraction via Factual and Counterfactual Queries](https://arxiv.org/abs/2602.09748),
#   2026, which gives the query counts. As you read, ask how they choose their $p + 1$ queries, and
#   whether they claim that so many are necessary.
# - Wachter, Mittelstadt and Russell,
#   [Counterfactual Explanations without Opening the Black Box](https://arxiv.org/abs/1711.00399),
#   2018, on counterfactual explanations themselves. As you read, ask which distance they recommend,
#   and which of our two attacks would apply if it were used with a linear model.
#
# {{next}}
