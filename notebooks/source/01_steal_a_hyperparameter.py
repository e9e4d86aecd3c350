# /// lesson
# part = "Stealing a model"
# question = "Why do the weights reveal the regularization strength?"
# minutes = 85
# builds_on = ["00"]
# lecture_minutes = 55
# show = """
#   the ten stationarity equations as ten points on a line. Have the room read λ from the slope
#   before you move the slider.
# """
# misconception = """
#   that the gradient of the loss is zero after training. It is the gradient of the whole
#   objective, loss + λ × penalty, that is zero.
# """
# discussion = """
#   the attacker can reconstruct the missing record. The gradient b is a sum with one term r × x
#   for each record, where r = 2(f − y). Stationarity gives the total, b = −λa, so subtracting the
#   known records' terms leaves r × x for the missing record. The intercept's equation says that
#   the values of r add up to zero, which gives the missing r. Unless this r is zero, dividing by
#   it gives x, from which she computes f and then y = f − r/2. At an exact minimum the result is
#   exact, and the person who is harmed is now the patient.
# """
# ///

# %% [markdown] tags=["slide"]
# # 01 · Steal a hyperparameter
#
# You upload your data to a training service, which tries many values of a hyperparameter, bills you
# for all of them, and returns the best model. It keeps the best value secret, so that you must pay
# for the search again next time. However, **you can calculate that value from the weights**.
#
# After this lesson you will be able to:
#
# - derive this attack, and run it against ridge regression, LASSO and the elastic net;
# - recognize when the weights reveal only a bound on the secret;
# - predict how the attack's error grows when the weights are inexact.
#
# *{{time}} There are two sittings, of about 35 and 50 minutes. We build on {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the training data, the learning algorithm, and the trained weights and intercept |
# | **can** | compute on her own machine, with no further help from the victim |
# | **wants** | the regularization strength $\lambda$ (lambda), which was `alpha` in lesson 00 |
#
# An attacker who can read a model's weights is said to have **white-box** access.

# %% [markdown]
# We use the diabetes data again, which has $n = 442$ records with $p = 10$ features each. Record
# $i$ consists of a feature vector $x_i$, which is row $i$ of the matrix $X$, and a target $y_i$,
# which measures how far the patient's disease had progressed a year later. Each feature is
# standardized to have mean 0 and standard deviation 1.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab import datasets, lesson_seed

data = datasets.load("diabetes", standardize=True)
X = data.X  # shape (442, 10)
y = data.y  # shape (442,)
feature_names = data.feature_names

# %% [markdown]
# ## What training minimizes
#
# A linear model has a vector $w$ of $p$ **weights** and one **intercept** $c$. Its prediction for
# record $i$ is $f_i = x_i \cdot w + c$, where the dot denotes the dot product. Later lessons also
# call this number the **score**.

# %% [markdown] tags=["slide"]
# > **Definition (Ridge regression).** For a given $\lambda > 0$, ridge regression chooses the $w$
# > and $c$ that minimize the **objective**
# >
# > $$\underbrace{\sum_{i=1}^{n} (f_i - y_i)^2}_{\text{loss}} \;+\; \lambda \underbrace{\sum_{j=1}^{p} w_j^2}_{\text{penalty}}.$$
# >
# > The **loss** is small when the predictions fit the targets, and the **penalty** is small when
# > the weights are near zero. The **regularization strength** $\lambda$ sets the importance of the
# > penalty.

# %% [markdown]
# The penalty discourages the model from fitting noise in the data. Notice that the loss is a sum
# over the records and not an average, and that the intercept is not penalized.
#
# ## The attack on one weight
#
# We begin with a model that has a single weight and no intercept, so that $f_i = w x_i$ and we can
# draw the objective as a curve. The explorer trains such a model on one feature, the body-mass
# index (`bmi`), after subtracting the mean from the targets.

# %% [markdown] tags=["subslide"]
# Let $b$ be the derivative of the loss with respect to the weight, and let $a$ be the derivative of
# the penalty. The derivative of the objective is then $b + \lambda a$. The explorer's left panel
# shows the objective and its two terms, and its right panel shows their derivatives at the minimum.
#
# **Predict.** Raise $\lambda$ from 400 to 1,600, which is a factor of 4. Will $b$ at the new
# minimum be the same as before, four times as large, or something in between?

# %% tags=["subslide"]
from privlab.explorers import steal_a_hyperparameter as explore

bmi = X[:, 2]
explore.balance(bmi, y)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It is in between, since $b$ goes from about −19,000 to about −31,000. At the minimum the
# derivative of the objective is zero, so the two bars always cancel and $b = -\lambda a$. A larger
# $\lambda$ also makes the weight smaller, and with it $a = 2w$, so the product $\lambda a$ grows by
# less than a factor of 4.
#
# {{reveal explorer.at(lam=1600)}}
#
# </details>

# %% [markdown]
# We can turn this picture into an attack. With one weight, the loss is $\sum_i (w x_i - y_i)^2$ and
# the penalty is $w^2$. Differentiating them with respect to $w$, with the chain rule for the loss,
# gives
#
# $$b = \sum_{i=1}^{n} 2 (w x_i - y_i)\, x_i, \qquad a = 2w.$$
#
# The attacker can compute both derivatives, because they depend only on the data and the published
# weight. She also knows that this weight minimizes the objective, and that the derivative of a
# differentiable function is zero at a minimum. That leaves one equation in which $\lambda$ is the
# only unknown, and she can solve it whenever $a \ne 0$:
#
# $$b + \lambda a = 0, \qquad \text{so} \qquad \lambda = -\frac{b}{a}.$$

# %% [markdown] tags=["subslide"]
# > **Example (Two records).** The records $(x, y)$ are $(1, 3)$ and $(2, 6)$, and the victim's
# > secret is $\lambda = 2.5$. The objective is $(w - 3)^2 + (2w - 6)^2 + 2.5 w^2$. Its derivative,
# > $2(w - 3) + 4(2w - 6) + 5w = 15w - 30$, is zero at $w = 2$, so the victim publishes $w = 2$.
# >
# > The attacker sees only the records and this weight. She computes the predictions 2 and 4, and
# >
# > $$b = 2(2 - 3) \cdot 1 + 2(4 - 6) \cdot 2 = -10, \qquad a = 2 \cdot 2 = 4.$$
# >
# > Her result is $\lambda = -b/a = 10/4 = 2.5$, which is the secret.

# %% [markdown]
# In this example the loss alone would be smallest at $w = 3$, where both predictions are perfect.
# The penalty has moved the weight away from that point, which is why $b$ is not zero after
# training.
#
# ## Many weights
#
# With $p$ weights, $a$ and $b$ become **gradients**, that is, vectors with one partial derivative
# for each weight. In the penalty, only the term $w_j^2$ depends on $w_j$. In the loss, every
# prediction $f_i = \sum_j x_{ij} w_j + c$ depends on $w_j$, with the derivative $x_{ij}$, which is
# feature $j$ of record $i$. The entries of the two gradients are therefore
#
# $$a_j = 2 w_j, \qquad b_j = \sum_{i=1}^{n} 2 (f_i - y_i)\, x_{ij}.$$
#
# The sum in $b_j$ is twice the dot product of column $j$ of $X$ with the vector $f - y$ of
# prediction errors. Multiplying by $X^\top$ computes this dot product for all the columns at once,
# so in vector notation
#
# $$a = 2w, \qquad b = 2 X^\top (f - y), \qquad \text{where } f = Xw + c.$$
#
# At a minimum, the objective cannot be lowered by changing any single weight, so each of its
# partial derivatives $b_j + \lambda a_j$ must be zero.

# %% [markdown] tags=["slide"]
# > **Theorem (Stationarity).** Suppose that the weights $w$ minimize loss $+\ \lambda \times$
# > penalty, and that both functions are differentiable at $w$. Let $b$ be the gradient of the loss
# > and $a$ the gradient of the penalty at $w$. Then the gradient of the objective is zero:
# >
# > $$b + \lambda a = 0.$$
# >
# > This equation is called **stationarity**, or the first-order optimality condition.

# %% [markdown]
# The partial derivative with respect to the intercept is zero too, which gives
# $\sum_i 2(f_i - y_i) = 0$. This equation does not contain $\lambda$, so the attack does not use
# it. If the victim withheld $c$, however, the attacker could solve this equation for $c$.
#
# The next cell trains a victim with a random $\lambda$ that you do not know. The course's function
# `train` minimizes the objective very precisely, and returns $w$ and $c$.

# %%
from privlab.stealing import train

rng = np.random.default_rng(lesson_seed())
hidden_lambda = rng.integers(40, 80)
w, c = train(X, y, lam=hidden_lambda)

# %% [markdown]
# As the attacker, we now compute both gradients from the data and the published model.


# %% tags=["subslide"]
def loss_gradient(X, y, w, c):
    predictions = X @ w + c  # shape (n,)
    return 2 * X.T @ (predictions - y)  # shape (p,)


a = 2 * w
b = loss_gradient(X, y, w, c)

# %% [markdown] tags=["subslide"]
# Stationarity gives one equation $-b_j = \lambda a_j$ for each weight, and the left panel draws
# each equation as a point $(a_j, -b_j)$. Your guess $t$ of $\lambda$ is drawn as a line of slope
# $t$ through the origin. Its vertical distance from point $j$ is $|b_j + t a_j|$, and the right
# panel shows the sum of the squares of these distances.
#
# **Predict.** Read $\lambda$ from the left panel, and then move the slider to check. How many of
# the ten points did you need?

# %% tags=["subslide"]
explore.guess_the_slope(a, b)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# One point with $a_j \ne 0$ is enough, because it gives $\lambda = -b_j/a_j$. All ten points lie on
# the line with this slope, so the sum of squares falls to zero there. The other nine points let the
# attacker test her assumptions without knowing the secret: if they were not on the same line, one
# of her assumptions would be wrong.
#
# {{reveal explorer.at(guess=hidden_lambda)}}
#
# </details>

# %% [markdown]
# ## The least-squares estimate
#
# Published weights are rarely at the exact minimum, because solvers stop early and files store a
# limited number of digits. The $p$ equations then disagree slightly, and no single value satisfies
# them all. The method of **least squares** chooses the guess $t$ with the smallest sum of squares,
# which is the lowest point of the curve in the explorer's right panel:
#
# $$S(t) = \sum_{j=1}^{p} (b_j + t a_j)^2.$$
#
# To find that point, we expand each square, and write the three resulting sums as dot products:
#
# $$S(t) = \sum_j b_j^2 + 2t \sum_j a_j b_j + t^2 \sum_j a_j^2 = b \cdot b + 2t\,(a \cdot b) + t^2 (a \cdot a).$$
#
# If $a$ is not the zero vector, then $a \cdot a > 0$, so $S$ is a parabola that opens upward. Its
# minimum is where its derivative with respect to $t$ is zero:
#
# $$2\,(a \cdot b) + 2t\,(a \cdot a) = 0, \qquad \text{so} \qquad t\,(a \cdot a) = -\,a \cdot b.$$
#
# Dividing by $a \cdot a$ gives the attack of Wang and Gong. We write its result as $\hat\lambda$,
# where the hat marks an estimate.

# %% [markdown] tags=["slide"]
# > **Theorem (Hyperparameter stealing).** If $a \ne 0$, the least-squares solution of
# > $b + \lambda a = 0$ is
# >
# > $$\hat\lambda = -\frac{a \cdot b}{a \cdot a}.$$
# >
# > At an exact minimum this estimate is exact, because substituting $b = -\lambda a$ gives
# > $\hat\lambda = \lambda\,(a \cdot a)/(a \cdot a) = \lambda$.

# %% [markdown] tags=["subslide"]
# > **Example (Two equations that disagree).** Let $a = (2, 4)$ and $b = (-7, -12)$. The first
# > equation alone gives $7/2 = 3.5$, and the second gives $12/4 = 3$. Least squares gives
# >
# > $$\hat\lambda = -\frac{2 \cdot (-7) + 4 \cdot (-12)}{2^2 + 4^2} = \frac{62}{20} = 3.1.$$
# >
# > The estimate is closer to the second value, because an equation with a larger $|a_j|$ counts for
# > more in both dot products.

# %% [markdown]
# In code, the whole attack takes two short functions, and neither receives the victim's $\lambda$.


# %% tags=["slide"]
def least_squares_lambda(a, b):
    return -(a @ b) / (a @ a)


def steal_ridge(X, y, w, c):
    a = 2 * w
    b = loss_gradient(X, y, w, c)
    return least_squares_lambda(a, b)


# %% [markdown]
# We try it on four victims that are trained by scikit-learn's `Ridge`, whose `alpha` is exactly our
# $\lambda$. As in lesson 00, we measure the **relative error** $|\hat\lambda - \lambda|/\lambda$,
# and our baseline is an attacker who always guesses the default value of 1.

# %% tags=["subslide"]
from sklearn.linear_model import Ridge

attack_errors = []
print("  secret    estimate   attack's error   baseline's error")
for secret in [0.02, 0.7, 37, 5000]:
    victim = Ridge(alpha=secret).fit(X, y)
    estimate = steal_ridge(X, y, victim.coef_, victim.intercept_)
    attack_error = abs(estimate - secret) / secret
    baseline_error = abs(1 - secret) / secret
    attack_errors.append(attack_error)
    print(f"{secret:8g} {estimate:11.5f} {attack_error:16.0e} {baseline_error:18.2f}")

# %% [markdown]
# Every estimate is correct to at least nine digits. `Ridge` calculates the minimum directly from a
# system of linear equations, so the only remaining error comes from floating-point arithmetic.

# %% tags=["check"]
from privlab import claim, stealing

claim(max(attack_errors) < 1e-9, "All four estimates are correct to at least nine digits.")
package_estimate = stealing.steal_hyperparameters(victim, X, y).params["alpha"]
claim(np.isclose(package_estimate, estimate), "The attack from lesson 00 agrees with ours.")

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - Training minimizes the objective, loss $+\ \lambda \times$ penalty. At the minimum,
#   stationarity holds: $b + \lambda a = 0$.
# - The gradient $b$ of the loss and the gradient $a$ of the penalty do not contain $\lambda$, so an
#   attacker who knows the data, the algorithm and the model can compute both.
# - Least squares combines the $p$ equations into the estimate
#   $\hat\lambda = -(a \cdot b)/(a \cdot a)$, which is exact at an exact minimum if $a \ne 0$.

# %% [markdown]
# **This is the place to take a break.** If you close the notebook, run the cells above again when
# you return.
#
# ---
#
# ## Second sitting: zero weights, two secrets and inexact weights
#
# So far we have assumed a differentiable penalty, a single secret and an exact minimum. In this
# sitting we remove these three assumptions in turn.
#
# Ridge's penalty $\sum_j w_j^2$ is called the **L2 penalty**. **LASSO** has the same loss, but uses
# the **L1 penalty** $\sum_j |w_j|$, which makes some weights exactly zero when $\lambda$ is large
# enough. The derivative of $|w_j|$ is $+1$ for a positive weight and $-1$ for a negative one, so
# $a_j = \operatorname{sign}(w_j)$. At $w_j = 0$, however, the graph of $|w_j|$ has a corner and no
# derivative. We therefore have a stationarity equation only for each nonzero weight, and the attack
# leaves the other weights out.


# %% tags=["slide"]
def steal_lasso(X, y, w, c):
    is_nonzero = w != 0
    a = np.sign(w)
    b = loss_gradient(X, y, w, c)
    return least_squares_lambda(a[is_nonzero], b[is_nonzero])


# %% [markdown] tags=["subslide"]
# The explorer runs `steal_lasso` against a LASSO victim. A filled dot marks a nonzero weight,
# however small. For such a weight, stationarity says that
# $b_j = -\lambda \operatorname{sign}(w_j)$, so the ratio $|b_j|/\lambda$ in the right panel is 1.
#
# **Predict.** Raise $\lambda$ to 10,000, so that several weights become zero. Will $|b_j|/\lambda$
# for those weights be above 1, equal to 1, or below 1?

# %% tags=["subslide"]
explore.lasso_zeros(steal_lasso, X, y, feature_names)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It is below 1 for all six zero weights. A weight stays at zero when moving it would add more to
# the penalty term than it removes from the loss. The four nonzero weights still have
# $|b_j| = \lambda$, so the attack still recovers $\lambda$ from them.
#
# {{reveal explorer.at(lam=10_000)}}
#
# </details>

# %% [markdown]
# To see what a zero weight reveals, suppose that $w_j = 0$ at the minimum, and change this weight
# to a small number $h$. The loss changes by approximately $b_j h$, and the penalty term increases
# by $\lambda |h|$. If we give $h$ the opposite sign to $b_j$, then $b_j h = -|b_j|\,|h|$, so the
# objective changes by approximately
#
# $$-|b_j|\,|h| + \lambda |h| = (\lambda - |b_j|)\,|h|.$$
#
# This change cannot be negative, because we started at a minimum, and so $|b_j| \le \lambda$.
# Together with the equations for the nonzero weights, these inequalities are called LASSO's **KKT
# conditions**, after Karush, Kuhn and Tucker.

# %% [markdown] tags=["slide"]
# > **Theorem (KKT conditions for LASSO).** The weights $w$ and the intercept $c$ minimize LASSO's
# > objective if and only if $\sum_i (f_i - y_i) = 0$ and, for every $j$,
# >
# > $$b_j + \lambda \operatorname{sign}(w_j) = 0 \ \text{ if } w_j \ne 0, \qquad\qquad |b_j| \le \lambda \ \text{ if } w_j = 0.$$
# >
# > A nonzero weight gives the attacker an equation for $\lambda$, whereas a zero weight gives her
# > only a lower bound.

# %% [markdown]
# We have shown that every minimum satisfies these conditions. The converse holds because the
# objective is convex, and we use it without proof.

# %% [markdown] tags=["subslide"]
# > **Example (LASSO on two records).** For the records $(1, 3)$ and $(2, 6)$ and a model without an
# > intercept, the derivative of the loss is $b = 2(w - 3) + 4(2w - 6) = 10w - 30$.
# >
# > If the victim publishes $w = 2$, then $b = -10$, and the equation $-10 + \lambda \cdot 1 = 0$
# > gives $\lambda = 10$.
# >
# > If the victim publishes $w = 0$, then $b = -30$, and the condition is only $\lambda \ge 30$.
# > Every such $\lambda$ satisfies it, so every such $\lambda$ produces the same model.

# %% [markdown]
# The next cells draw this example's objective for three values of $\lambda$, and mark each minimum
# with a dot. Notice that the curves for 40 and 60 have their minimum at the same corner.

# %%
from privlab.explorers import palette, use_course_style

use_course_style()
weight_grid = np.linspace(-0.5, 3, 351)
loss = (weight_grid - 3) ** 2 + (2 * weight_grid - 6) ** 2

# %% tags=["subslide"]
for lam, line_style in [(10, "-"), (40, "--"), (60, ":")]:
    objective = loss + lam * np.abs(weight_grid)
    lowest = objective.argmin()
    plt.plot(weight_grid, objective, line_style, color=palette.VICTIM, label=f"λ = {lam}")
    plt.plot(weight_grid[lowest], objective[lowest], "o", color=palette.VICTIM)
plt.title("LASSO gives the same weight, w = 0, for λ = 40 and λ = 60")
plt.xlabel("weight w")
plt.ylabel("objective")
plt.legend()
plt.show()

# %% tags=["check"]
best_weights = [weight_grid[np.argmin(loss + lam * np.abs(weight_grid))] for lam in (10, 40, 60)]
claim(np.allclose(best_weights, [2, 0, 0]), "The three minima are at w = 2, w = 0 and w = 0.")

# %% [markdown]
# At the corner, the inequality $|b_j| \le \lambda$ can also be written as $b_j + \lambda a_j = 0$
# for some $a_j$ between $-1$ and $1$. Any such $a_j$ is called a **subgradient** of $|w_j|$ at
# zero, and it takes the place of the missing derivative. In our example $b = -30$, so the
# subgradient that satisfies the equation is $30/40$ for $\lambda = 40$, and $30/60$ for
# $\lambda = 60$. The attacker does not know which subgradient applies, so she cannot solve the
# equation for $\lambda$.

# %% [markdown] tags=["subslide"]
# > **Definition (Identifiability).** A secret is **identifiable** from a model if no other value of
# > the secret would have produced the same model from the same data.

# %% [markdown]
# When all of LASSO's weights are zero, $\lambda$ is not identifiable. The KKT conditions then hold
# for every $\lambda$ that is at least as large as the largest $|b_j|$, a threshold that is called
# $\lambda_{\max}$. All these values produce the same model, so no attack on that model can
# distinguish them. The next cell computes this bound for a victim with $\lambda = 45{,}000$.

# %% tags=["exact"]
w, c = train(X, y, lam=45_000, penalty="l1")
b = loss_gradient(X, y, w, c)
lower_bound = np.abs(b).max()
print(f"nonzero weights: {np.count_nonzero(w)}")
print(f"λ is at least {lower_bound:,.0f}")

# %% tags=["check"]
other_w, other_c = train(X, y, lam=80_000, penalty="l1")
claim(
    not w.any() and not other_w.any() and np.isclose(c, other_c) and lower_bound < 45_000,
    "The bound holds, and a victim with a much larger λ publishes the same model.",
)

# %% [markdown]
# This is not a useful defense, because a model whose weights are all zero makes the same prediction
# for every patient.
#
# ## The elastic net: two secrets
#
# The **elastic net** adds both penalties to the loss, each with its own secret strength:
# $\lambda_1 \sum_j |w_j| + \lambda_2 \sum_j w_j^2$. Each penalty contributes its own derivative, so
# the stationarity equation for a nonzero weight becomes
#
# $$b_j + \lambda_1 \operatorname{sign}(w_j) + \lambda_2 \cdot 2 w_j = 0.$$
#
# For a zero weight, the L2 penalty's derivative $2w_j$ is zero, so the condition is the same as for
# LASSO, $|b_j| \le \lambda_1$.

# %% [markdown] tags=["slide"]
# > **Example (Elastic net).** Let $w = (1, -2)$ and $b = (-5, 7)$. The two equations
# > $b_j + \lambda_1 \operatorname{sign}(w_j) + \lambda_2 \cdot 2 w_j = 0$ are
# >
# > $$-5 + \lambda_1 + 2\lambda_2 = 0, \qquad 7 - \lambda_1 - 4\lambda_2 = 0.$$
# >
# > Adding them gives $2 - 2\lambda_2 = 0$, so $\lambda_2 = 1$, and the first equation then gives
# > $\lambda_1 = 3$.

# %% [markdown]
# Two unknowns need two independent equations, so the attack requires at least two nonzero weights
# with different absolute values. With $w = (1, -1)$, for instance, the second equation would be
# just the first one multiplied by $-1$.
#
# Usually there are more equations than secrets, and we use least squares again. We collect the
# coefficients in a matrix $A$, with one column for each secret, so that row $j$ is
# $(\operatorname{sign}(w_j),\ 2w_j)$. In the example, the rows are $(1, 2)$ and $(-1, -4)$. After
# we remove the zero weights' rows from $A$ and their entries from $b$, the equations read
#
# $$A \begin{pmatrix} \lambda_1 \\ \lambda_2 \end{pmatrix} = -b.$$
#
# NumPy's `lstsq` finds the two values that minimize the sum of the squared errors of these
# equations, and returns them as the first of several results.


# %% tags=["subslide", "exact"]
def steal_elastic_net(X, y, w, c):
    is_nonzero = w != 0
    A = np.column_stack([np.sign(w), 2 * w])  # shape (p, 2)
    b = loss_gradient(X, y, w, c)
    return np.linalg.lstsq(A[is_nonzero], -b[is_nonzero])[0]


w, c = train(X, y, lam=(1200, 45), penalty="elastic_net")
lambda_1, lambda_2 = steal_elastic_net(X, y, w, c)
print(f"estimates: λ₁ = {lambda_1:.2f}, λ₂ = {lambda_2:.2f}")

# %% tags=["check"]
claim(np.allclose([lambda_1, lambda_2], [1200, 45]), "The attack recovers both secrets.")

# %% [markdown]
# ## Weights that are not at the minimum
#
# Finally, suppose that a published weight differs from the exact minimum by an error $e$. We can
# calculate the effect on the estimate for the ridge model from our first example.

# %% [markdown] tags=["slide"]
# > **Example (An inexact weight).** With the records $(1, 3)$ and $(2, 6)$ and $\lambda = 2.5$, the
# > minimum is at $w = 2$. An attacker who sees $w = 2 + e$ instead computes $a = 2w = 4 + 2e$ and
# > $b = 10w - 30 = -10 + 10e$. Her estimate $-b/a$ is wrong by
# >
# > $$\hat\lambda - \lambda = \frac{10 - 10e}{4 + 2e} - 2.5 = \frac{10 - 10e - (10 + 5e)}{4 + 2e} = \frac{-15e}{4 + 2e}.$$
# >
# > For a small $e$ the denominator is close to 4, so the error is about $-3.75e$. It is $-0.037$
# > for $e = 0.01$, and $-0.0037$ for $e = 0.001$.

# %% [markdown]
# The attack's error is approximately proportional to $e$, so each additional correct digit in the
# weights gives about one more correct digit of $\lambda$. "Going further" proves the corresponding
# formula for ridge regression with any number of weights.
#
# With an L1 penalty, we also need the zero weights to stay exactly zero, and the other weights to
# keep their signs. In our LASSO example, $\lambda = 60$ gives $w = 0$. If the attacker sees
# $w = 10^{-12}$ instead and treats this weight as nonzero, she solves $-30 + \lambda = 0$ and
# obtains 30, which is only half of the secret.

# %% [markdown] tags=["subslide"]
# The explorer adds an error $e$ to one weight of a ridge model with $\lambda = 37$. Its left panel
# shows the ten equations as points. In its right panel, the black line shows what the attack's
# relative error would be if it always remained proportional to $e$.
#
# **Predict.** For the weight of the feature `sex`, will the attack's error still be close to the
# black line at $e = 0.1$? Will it be close at $e = 10$? And how many of the ten points will move?

# %% tags=["subslide"]
ridge_victim = Ridge(alpha=37).fit(X, y)
explore.moving_a_weight(steal_ridge, ridge_victim, X, y, feature_names)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The error is close to the line at $e = 0.1$, but more than four times as high at $e = 10$, where
# the attack is worse than the baseline. All ten points move, because one wrong weight changes the
# predictions, and therefore every $b_j$. The points then no longer lie on any line through the
# origin.
#
# {{reveal explorer.at(feature="sex", move=10)}}
#
# </details>

# %% [markdown]
# Why does the proportionality end? The changes in $a$ and $b$ are proportional to $e$, but the
# estimate is the ratio $-(a \cdot b)/(a \cdot a)$, and both of these products also contain a term
# in $e^2$. The ratio is therefore approximately linear in $e$ only while $e$ is small. For a large
# $e$, the error can be greater than proportional, as it is here, or smaller, as it is for a
# positive $e$ in our example with two records.
#
# The attacker cannot compute her error, because she does not know $\lambda$. However, she can
# measure how far the points are from her own line, by the square root of the sum of squares
# $S(\hat\lambda)$. To obtain a relative measure, she divides it by the size of the term
# $\hat\lambda a$ that should cancel $b$.

# %% [markdown] tags=["slide"]
# > **Definition (Residual).** The residual of an estimate $\hat\lambda$ is
# >
# > $$\frac{\lVert b + \hat\lambda a \rVert}{\lVert \hat\lambda a \rVert},$$
# >
# > where $\lVert v \rVert = \sqrt{v \cdot v}$ is the length of a vector $v$. It is zero if
# > $\hat\lambda$ satisfies all the stationarity equations.
#
# > **Example.** For $a = (2, 4)$ and $b = (-7, -12)$ we found $\hat\lambda = 3.1$. Then
# > $\hat\lambda a = (6.2, 12.4)$ and $b + \hat\lambda a = (-0.8, 0.4)$, so the residual is about
# > $0.89/13.9 \approx 0.06$.

# %% [markdown]
# A residual of 0.06 thus means that the two sides of $-b = \hat\lambda a$ differ by about 6%.
# (Textbooks on regression use the same word for a prediction error, which is a different quantity.)
# For LASSO, the residual uses the equations of the nonzero weights.
#
# We now compare the residual with the true error on victims that stop early. scikit-learn's `Lasso`
# improves its weights step by step, and a smaller tolerance `tol` makes it stop closer to the
# minimum. Unlike `Ridge`, it scales its loss, so its `alpha` is our $\lambda$ divided by a
# constant, which you will find in Exercise 1. We attack it with `steal_hyperparameters` from lesson
# 00, which makes this conversion and also reports the residual.
#
# That function adds further terms to the numerator of our formula, so that its residual also grows
# if a zero weight has $|b_j| > \hat\lambda$, or if the intercept's equation does not hold.

# %%
from sklearn.linear_model import Lasso

from privlab.stealing import steal_hyperparameters

secret_alpha = 0.5
tolerances = [1e-3, 1e-4, 1e-6, 1e-8, 1e-10]
relative_errors = []
residuals = []
for tolerance in tolerances:
    victim = Lasso(alpha=secret_alpha, tol=tolerance).fit(X, y)
    result = steal_hyperparameters(victim, X, y)
    relative_errors.append(abs(result.params["alpha"] - secret_alpha) / secret_alpha)
    residuals.append(result.residual)

# %% tags=["subslide"]
plt.loglog(tolerances, residuals, "s--", color=palette.BASELINE, label="residual")
plt.loglog(tolerances, relative_errors, "o-", color=palette.ATTACKER, label="relative error")
plt.title("A smaller tolerance reduces both the attack's error and its residual")
plt.xlabel("the victim's tolerance, tol")
plt.ylabel("residual or relative error")
plt.legend()
plt.show()

# %% [markdown]
# The more precisely the victim trains, the more precisely it reveals its secret. For this victim,
# the error is already below 0.1% at the default tolerance of $10^{-4}$. The residual is more than
# ten times the error at every tolerance, but the two fall together, so here a smaller residual
# indicates a better estimate.
#
# However, a small residual is no proof of a correct estimate, because a wrong assumption can leave
# the points on a line with the wrong slope. Suppose that the victim averages the loss over the $n$
# records, whereas the attacker sums it. Every $b_j$ that she computes is then $n$ times too large,
# and so is $\hat\lambda$, although at the exact minimum her residual is zero.

# %% tags=["check"]
claim(relative_errors[1] < 0.001, "At the default tolerance, the error is below 0.1%.")
claim(
    relative_errors[-1] < relative_errors[0] / 1000,
    "The error is far smaller at the smallest tolerance than at the largest.",
)
claim(residuals == sorted(residuals, reverse=True), "The residual falls with the tolerance too.")
claim(
    np.all(np.array(residuals) > 10 * np.array(relative_errors)),
    "For this victim, the residual is more than ten times the error.",
)

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Stationarity, $b + \lambda a = 0$, lets an attacker who knows the data, the algorithm and the
#   model solve for $\lambda$.
# - With an L1 penalty, a nonzero weight gives an equation, and a zero weight gives only the bound
#   $\lambda \ge |b_j|$. If all the weights are zero, $\lambda$ is not identifiable.
# - Several secrets can be estimated together by least squares, with one column for each secret, if
#   there are enough independent equations.
# - For ridge regression, a small error in the weights causes a proportionally small error in
#   $\hat\lambda$. With an L1 penalty, the zeros and signs of the weights must also be correct.
# - A large residual warns the attacker that her estimate may be wrong, but a small residual does
#   not prove that it is right.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import steal_a_hyperparameter as exercises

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
# **Exercise 1. Convert to scikit-learn's alpha.** *Easy, about 10 minutes.*
#
# Libraries scale their objectives in different ways, so a stolen value must be converted before it
# can be reused. With $n$ records and the predictions $f = Xw + c$, scikit-learn's `Lasso` minimizes
#
# $$\frac{1}{2n} \sum_i (f_i - y_i)^2 + \texttt{alpha} \sum_j |w_j|.$$
#
# Given the training data `X` and `y`, the trained weights `w` and the intercept `c`, return
# the alpha of this objective. At least one weight is nonzero, and the number of records varies from
# one call to the next.


# %%
def steal_lasso_alpha(X, y, w, c):
    ### BEGIN SOLUTION
    # Multiplying the objective by 2n does not move its minimum, and shows that λ = 2n × alpha.
    n_records = len(X)
    lam = steal_lasso(X, y, w, c)
    return lam / (2 * n_records)
    ### END SOLUTION


exercises.lasso_alpha.check(steal_lasso_alpha)

# %% [markdown]
# **Exercise 2. Find where all the weights become zero.** *Medium, about 10 minutes.*
#
# LASSO minimizes $\sum_i (f_i - y_i)^2 + \lambda \sum_j |w_j|$, where $f = Xw + c$. Return
# $\lambda_{\max}$, the smallest $\lambda$ for which all the weights are zero on the data `X` and
# `y`, without training a model. The features need not have mean 0, and the intercept is not
# penalized, so first work out which value it takes when $w = 0$.


# %%
def lambda_max(X, y):
    ### BEGIN SOLUTION
    # With w = 0, every prediction equals c, so the intercept's equation makes c the mean of y.
    w = np.zeros(X.shape[1])
    c = y.mean()
    b = loss_gradient(X, y, w, c)
    # The KKT conditions require λ ≥ |b_j| for every j.
    return np.abs(b).max()
    ### END SOLUTION


exercises.lambda_max.check(lambda_max)

# %% [markdown]
# **Exercise 3. Build an attack on many secrets.** *Hard, about 30 minutes.*
#
# A hospital's features come in groups, such as blood tests and scans, and it penalizes expensive
# groups more strongly. With the predictions $f = Xw + c$, its model minimizes
#
# $$\sum_i (f_i - y_i)^2 \;+\; \mu \sum_j w_j^2 \;+\; \sum_j \lambda_{g(j)}\, |w_j|.$$
#
# Here $g(j)$ is the group of feature $j$, and it is stored in `groups[j]`. The groups are numbered
# from 0 without gaps, so `groups == 0` is a Boolean array that selects the features of the first
# group. The secrets are $\mu$ (mu) and one $\lambda$ for each group.
#
# You receive the training data and the exact minimum, `w` and `c`. At least one group has two or
# more nonzero weights with different absolute values, but other groups may have only one nonzero
# weight, or none.
#
# Return `(mu, low, high)`, where `low` and `high` are arrays with one entry for each group. They
# hold the smallest and the largest $\lambda$ of that group that would have produced this same
# model, so they are equal where $\lambda$ is identifiable. Use `np.inf` where there is no upper
# bound. Every finite value must have a relative error below $10^{-4}$.


# %%
def steal_groups(X, y, w, c, groups):
    ### BEGIN SOLUTION
    n_groups = groups.max() + 1
    is_nonzero = w != 0
    b = loss_gradient(X, y, w, c)

    # Each secret has a column, which is the gradient of the penalty that it multiplies.
    columns = [2 * w]
    for group in range(n_groups):
        columns.append(np.where(groups == group, np.sign(w), 0))
    A = np.column_stack(columns)  # shape (p, 1 + n_groups)
    estimates = np.linalg.lstsq(A[is_nonzero], -b[is_nonzero])[0]
    mu = estimates[0]
    low = estimates[1:].copy()
    high = estimates[1:].copy()

    # A group without a nonzero weight appears in no equation, so its λ has only a lower bound.
    for group in range(n_groups):
        in_group = groups == group
        if not is_nonzero[in_group].any():
            low[group] = np.abs(b[in_group]).max()
            high[group] = np.inf
    return mu, low, high
    ### END SOLUTION


exercises.many_secrets.check(steal_groups)

# %% [markdown]
# **To discuss.** Consider a different threat model for ridge regression, in which the attacker
# knows $\lambda$, the weights, the intercept and every record except one. What do
# $b + \lambda a = 0$ and the intercept's equation tell her about the missing record, and who is
# harmed now?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### The error for any number of weights
#
# To generalize our example of an inexact weight, we need to know how the gradient of the objective
# changes when the weights change. For ridge regression with a fixed intercept, this gradient is
# $2X^\top(Xw + c - y) + 2\lambda w$. Differentiating it once more with respect to $w$ gives the
# matrix of second derivatives, which is called the **Hessian**:
#
# $$J = 2X^\top X + 2\lambda I,$$
#
# where $I$ is the identity matrix.
#
# > **Theorem (Error near the minimum).** Let $w \ne 0$ and $c$ minimize ridge's objective, and let
# > $a = 2w$. If the attacker sees $c$ and the weights $w + e \ne 0$, where $e$ is a vector, then
# >
# > $$\hat\lambda - \lambda \;=\; -\frac{(a + 2e) \cdot Je}{\lVert a + 2e \rVert^2} \;=\; -\frac{a \cdot Je}{\lVert a \rVert^2} + O(\lVert e \rVert^2).$$
#
# The term $O(\lVert e \rVert^2)$ stands for a remainder that is at most a constant times
# $\lVert e \rVert^2$ when $e$ is small. Apart from this remainder, the error is a linear function
# of $e$, so the effects of small errors in different weights add up. In our example with two
# records, $J = 2(1^2 + 2^2) + 2 \cdot 2.5 = 15$ and $a = 4$, which gives $-15e/4 = -3.75e$ as
# before.
#
# <details><summary><b>Proof</b></summary>
#
# Substituting $w + e$ for $w$, the attacker computes the gradients $a' = a + 2e$ and
# $b' = b + 2X^\top X e$. Since $b + \lambda a = 0$ at the minimum,
#
# $$b' + \lambda a' = (b + \lambda a) + 2X^\top X e + 2\lambda e = Je.$$
#
# We substitute $b' = Je - \lambda a'$ into her estimate:
#
# $$\hat\lambda = -\frac{a' \cdot b'}{a' \cdot a'} = -\frac{a' \cdot Je - \lambda\,(a' \cdot a')}{a' \cdot a'} = \lambda - \frac{a' \cdot Je}{a' \cdot a'}.$$
#
# This is the exact formula. The vector $a'/\lVert a' \rVert^2$ is a differentiable function of $e$
# near zero, so it differs from $a/\lVert a \rVert^2$ by at most a constant times $\lVert e \rVert$.
# This difference is multiplied by $Je$, whose length is also at most a constant times
# $\lVert e \rVert$, so replacing $a'$ by $a$ changes the result by $O(\lVert e \rVert^2)$. ∎
#
# For any other smooth loss and penalty, Taylor's theorem gives
# $b' + \lambda a' = Je + O(\lVert e \rVert^2)$, where $J$ is that objective's Hessian. The linear
# approximation therefore holds there too, provided that $a \ne 0$.
#
# </details>
#
# The following check tests the theorem on the diabetes data, with errors in a random direction. If
# the remainder is quadratic, then multiplying a small $e$ by 10 must multiply it by about 100.

# %% tags=["check"]
w, c = train(X, y, lam=37)
a = 2 * w
hessian = 2 * X.T @ X + 2 * 37 * np.eye(len(w))
direction = rng.normal(size=len(w))

measured_errors = []
exact_errors = []
remainders = []
for size in [1e-4, 1e-3, 1]:
    e = size * direction
    measured_error = steal_ridge(X, y, w + e, c) - 37
    inexact_a = a + 2 * e
    measured_errors.append(measured_error)
    exact_errors.append(-(inexact_a @ hessian @ e) / (inexact_a @ inexact_a))
    remainders.append(measured_error + (a @ hessian @ e) / (a @ a))

claim(np.allclose(measured_errors, exact_errors), "The exact formula matches the measured errors.")
claim(
    90 < remainders[1] / remainders[0] < 110,
    "Multiplying a small e by 10 multiplies the remainder by about 100.",
)

# %% [markdown]
# ### Why the victim's solver does not matter
#
# Any solver that converges returns weights that satisfy stationarity, so the attacker needs to know
# only the objective. For ridge regression, we now show that these weights are even unique.
#
# Our features have mean 0, so the intercept's equation makes $c$ the mean of $y$, and we can treat
# $c$ as fixed. If we move the weights by a distance $s$ in the direction of a unit vector $v$, the
# second derivative of the objective with respect to $s$ is $v \cdot Jv$. This equals
# $2\lVert Xv \rVert^2 + 2\lambda$, which is at least $2\lambda$. A function whose second derivative
# has such a positive lower bound in every direction is called **strongly convex**, and it has
# exactly one stationary point, which is its minimum.
#
# ### A problem for pencil and paper
#
# A service fine-tunes a public model with the weights $w^{\text{public}}$, using the squared loss
# and the penalty $\sum_j (w_j - w^{\text{public}}_j)^2$. What are $a$ and $b$, and when does the
# attack fail?
#
# <details><summary><b>Solution</b></summary>
#
# The loss is unchanged, and so is $b$, whereas the gradient of the penalty is now
# $a = 2(w - w^{\text{public}})$. At the exact minimum, the attack fails only if $a = 0$. In that
# case stationarity gives $b = 0$, which means that the public weights already minimize the loss.
#
# A very large $\lambda$ keeps $w$ close to $w^{\text{public}}$, so that $a$ is tiny. The error
# $-(a \cdot Je)/\lVert a \rVert^2$ grows as $a$ shrinks, so even slightly inexact weights can then
# spoil the estimate.
#
# </details>
#
# ### Comparison with the paper
#
# Wang and Gong use the same estimate, and also leave out LASSO's zero weights. They prove that its
# error is approximately linear in a small error of the weights. On three regression data sets,
# including the diabetes data, they report relative errors below $10^{-4}$. We add an unpenalized
# intercept and standardize the features, and we could not check their preprocessing or solvers.
#
# The use of the residual and our version of the proof are this course's additions.

# %% [markdown]
# **At the paper's scale.** On the paper's three regression data sets, our median relative error for
# ridge is 5.8×10⁻¹⁵. For LASSO it is 6.4×10⁻¹¹ when the victim trains as precisely as `train` does.
# At the default tolerance it is 5.4×10⁻⁴, which is a little above the published 10⁻⁴. See
# [all the stored results](claims.md#stealing).

# %% [markdown]
# ### If you deploy models
#
# - Assume that anyone who has the weights and the training data, and knows the algorithm, also has
#   the regularization strength, even if you remove it from the model's file.
# - The leak follows from minimizing the objective, so it is not a software bug that an update could
#   remove.
# - In our experiments, neither a second penalty nor stopping at the default tolerance protected the
#   secret. [Lesson 05](05_rounding_defense.ipynb) tests whether deliberately rounding the weights
#   does.

# %% [markdown]
# ## Sources
#
# {{checked}} The formulas were tested on models that scikit-learn trained with known secrets. What
# we report of the paper was checked against its opening and against other authors' accounts of it.
#
# - The data: Efron, Hastie, Johnstone and Tibshirani, *Least Angle Regression*, Annals of
#   Statistics, 2004.
#
# **Read next**
#
# - Wang and Gong, [Stealing Hyperparameters in Machine Learning](https://arxiv.org/abs/1802.05351),
#   IEEE S&P 2018. As you read, look for the vectors $a$ and $b$ of each learning algorithm, and ask
#   what the authors do wherever an objective is not differentiable.
#
# {{next}}
