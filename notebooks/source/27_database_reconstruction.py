# /// lesson
# part = "Releasing data"
# question = "Can people's records be reconstructed from statistics alone?"
# minutes = 95
# builds_on = ["26"]
# lecture_minutes = 55
# show = """
#   the attack on subset sums. Raise the noise until the accuracy is near the baseline, and then
#   raise the number of queries.
# """
# misconception = """
#   that statistics are safe because none of them describes one person. Each count is an equation,
#   and enough equations determine the records.
# """
# discussion = """
#   measure how much more the attack recovers than the best guess that sees no tables. Do this
#   separately for small blocks and for people with rare records, whom that guess misses. Also
#   count the records that occur in every solution, because the attacker knows that these are
#   correct, which a guess never tells her.
# """
# ///

# %% [markdown] tags=["slide"]
# # 27 · Database reconstruction
#
# Records can be identified even without names, so a census office publishes only counts of people.
# However, the US Census Bureau found that 34 of its tables for 2010 determine the records of 97
# million people: their census block (a small area), sex, age group, race and ethnicity. **How can
# statistics about groups reveal individuals?**
#
# After this lesson you will be able to:
#
# - reconstruct people's secrets from noisy counts, and calculate the accuracy of this attack;
# - reconstruct the records of a census block from its tables, and compare with a baseline;
# - prove that such a reconstruction is correct, without seeing the true records.
#
# *{{time}} There are two sittings. We build on {{builds_on}}, and there are more
# [real cases](cases.md).*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# An office holds one secret for each of $n$ people. The secret $x_i$ of person $i$ is 1 for a high
# earner and 0 for anyone else. The office never publishes a secret, but it answers **queries** of
# the form "how many people in this group are high earners?", and adds random noise to each answer.
#
# | The attacker | |
# |---|---|
# | **knows** | who the $n$ people are, and how much noise the office adds |
# | **can** | choose any groups of these people, and see the noisy answer for each group |
# | **wants** | the secret of every person, which makes this a **reconstruction attack** |

# %% [markdown]
# ## Every answer is an equation
#
# The true answer to a query is the sum of the secrets in a subset of the people, so it is called a
# **subset sum**. We begin with three people and no noise.

# %% [markdown] tags=["slide"]
# > **Example (Three people).** Maria, Ben and Chen have the secrets $x_1$, $x_2$ and $x_3$. The
# > attacker asks about each pair, and receives the answers $b_1$, $b_2$ and $b_3$:
# >
# > $$b_1 = x_1 + x_2 = 1, \qquad b_2 = x_1 + x_3 = 2, \qquad b_3 = x_2 + x_3 = 1.$$
# >
# > If we add the first two answers and subtract the third, the secrets of Ben and Chen cancel, and
# > $2x_1$ remains. Maria's secret is therefore
# >
# > $$x_1 = (b_1 + b_2 - b_3)/2 = (1 + 2 - 1)/2 = 1,$$
# >
# > although no query was about her alone. The first two equations then give $x_2 = 0$ and $x_3 = 1$.

# %% [markdown] tags=["subslide"]
# For $m$ queries, we describe the groups by a matrix $A$ with one row for each query and one column
# for each person. An entry is 1 if that query includes that person, and 0 otherwise. With the
# secrets in a vector $x$, the $m$ true answers are $Ax$, and the office publishes
#
# $$b = Ax + z.$$
#
# The entries of the noise vector $z$ are **independent** Gaussian random variables with mean 0 and
# standard deviation $\sigma$. Because of the noise, there is usually no vector that satisfies all
# the equations exactly, so the attacker looks for the best fit, as in linear regression.

# %% [markdown] tags=["subslide"]
# > **Definition (Least-squares attack).** The attacker chooses $m$ random groups, each of which
# > includes each person independently with probability 1/2. From the answers $b$, she computes the
# > vector $\hat{x}$ of real numbers that minimizes the sum of squared errors,
# >
# > $$\|A\hat{x} - b\|^2.$$
# >
# > She then rounds: her guess for person $i$ is 1 if $\hat{x}_i > 1/2$, and 0 otherwise.

# %% [markdown]
# We try this on $n = 100$ people. The attack's **accuracy** is the fraction of the secrets that it
# guesses correctly. Exactly half of our people are high earners, so the **baseline** of guessing
# the most common value for everyone, without any query, has an accuracy of 50%.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab import lesson_seed

rng = np.random.default_rng(lesson_seed())
secret = rng.permutation(100) < 50  # True for 50 randomly chosen people
baseline_accuracy = max(secret.mean(), 1 - secret.mean())

# %% [markdown]
# The next function simulates the queries, the office's answers and the attack. We run it with 400
# queries and $\sigma = 1$, so that the noise in an answer is as large as one person's contribution.


# %% tags=["subslide"]
def least_squares_attack(secret, m, sigma):
    A = rng.integers(2, size=(m, len(secret)))  # shape (queries, people)
    answers = A @ secret + rng.normal(0, sigma, m)

    # From here on, the attacker uses only A and the answers.
    estimate = np.linalg.lstsq(A, answers)[0]
    return estimate > 0.5


guess = least_squares_attack(secret, m=400, sigma=1)
print(f"accuracy: {np.mean(guess == secret):.0%}")

# %% tags=["check"]
from privlab import claim

claim(np.mean(guess == secret) > 0.97, "With σ = 1, the accuracy is above 97%.")

# %% [markdown]
# Every group had about 50 people and every answer was noisy, yet almost no secret was protected.
# The office could respond by adding more noise, so we repeat the attack ten times for each
# combination of $m$ and $\sigma$.

# %%
query_counts = [200, 400, 800, 1600, 3200]
noise_levels = [1, 2, 3, 5, 10, 20, 40]

guesses = {}
for m in query_counts:
    for sigma in noise_levels:
        runs = [least_squares_attack(secret, m, sigma) for _ in range(10)]
        guesses[m, sigma] = np.array(runs)  # shape (runs, people)

# %% [markdown] tags=["slide"]
# A true answer is about 25, because a group contains about half of the 50 high earners. Noise with
# $\sigma = 10$ is therefore very large, and with 400 queries it reduces the accuracy to about two
# thirds.
#
# **Predict.** The office keeps $\sigma = 10$, but the attacker asks 3,200 queries instead of 400.
# Does the accuracy stay near two thirds, or does it rise? Decide, and then move the slider for $m$.

# %% tags=["subslide"]
from privlab.explorers import database_reconstruction as explore

explore.subset_sums(guesses, secret, baseline_accuracy)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It rises to about 90%. Maria's secret has the same effect on every answer that includes her,
# whereas the noise is different each time and averages out. With more queries, the whole curve
# therefore moves to the right, and the office needs more noise to keep the accuracy low.
#
# {{reveal explorer.at(sigma=10, m=3200)}}
#
# </details>

# %% [markdown]
# ## The accuracy of the attack
#
# An office needs to know how the accuracy depends on $n$, $m$ and $\sigma$. We will calculate the
# probability that the guess for Maria, who is person 1, is correct. The attack treats all people
# alike, so this probability is also the expected accuracy. The calculation has three steps.
#
# ### Step 1: cancel the other people
#
# In the example with three people, we found a weighted sum of the answers in which the other
# people's secrets canceled. We now look for such weights in general. Let $a_i$ be column $i$ of
# $A$, which marks the queries that include person $i$, so that
#
# $$b = x_1 a_1 + x_2 a_2 + \dots + x_n a_n + z.$$
#
# A weighted sum of the answers is a dot product $r \cdot b$ with a vector $r$ of $m$ weights.
# Person $i$ disappears from this sum if $r \cdot a_i = 0$, that is, if $r$ is **orthogonal** to
# $a_i$. To obtain such a vector, we split Maria's column into two parts:
#
# $$a_1 = p + r.$$
#
# Here $p$ is the orthogonal projection of $a_1$ onto the other columns, which is their linear
# combination that is closest to $a_1$. The remainder $r$ is orthogonal to each of the other
# columns, because otherwise we could move $p$ along that column and come closer to $a_1$. Hence $r$
# is also orthogonal to $p$, so that $r \cdot a_1 = r \cdot p + r \cdot r = \|r\|^2$.
#
# We assume that no column is a linear combination of the others, so that $r$ is not zero. For
# random groups this is almost certain when there are many more queries than people. When we take
# the dot product of $r$ with the equation for $b$, only Maria's term and the noise remain:
#
# $$r \cdot b = x_1 \|r\|^2 + r \cdot z.$$
#
# Least squares uses exactly this weighted sum. At its minimum, the derivative of
# $\|A\hat{x} - b\|^2$ with respect to each $\hat{x}_i$ is zero, which gives
# $a_i \cdot (A\hat{x} - b) = 0$ for every column. Since $r = a_1 - p$ is a linear combination of
# the columns, we also have $r \cdot (A\hat{x} - b) = 0$. The other people cancel in
# $A\hat{x} = \hat{x}_1 a_1 + \dots + \hat{x}_n a_n$ as they did in $b$, and so
#
# $$r \cdot b = r \cdot A\hat{x} = \hat{x}_1 \|r\|^2.$$
#
# We now have two expressions for $r \cdot b$. Setting them equal and dividing by $\|r\|^2$ gives
#
# $$\hat{x}_1 = \frac{r \cdot b}{\|r\|^2} = x_1 + \frac{r \cdot z}{\|r\|^2}.$$
#
# The last term is the error of the estimate. Once the groups are chosen, $r$ is fixed and only the
# noise is random. Writing $r_j$ and $z_j$ for the entries of $r$ and $z$, the numerator is
# $r_1 z_1 + \dots + r_m z_m$. This is a sum of independent Gaussian variables, so it is Gaussian
# with mean 0 and variance $r_1^2 \sigma^2 + \dots + r_m^2 \sigma^2 = \sigma^2 \|r\|^2$. The
# numerator's standard deviation is thus $\sigma \|r\|$, and dividing by $\|r\|^2$ gives the
# standard deviation of the error.

# %% [markdown] tags=["slide"]
# > **Theorem (Error of the estimate).** Let $r \ne 0$ be the part of Maria's column that is
# > orthogonal to all other columns of $A$. Her least-squares estimate is
# > $\hat{x}_1 = r \cdot b / \|r\|^2$, and its error is Gaussian with mean 0 and standard deviation
# > $\tau = \sigma / \|r\|$.
#
# > **Example.** For our three people, $a_1 = (1, 1, 0)$, $a_2 = (1, 0, 1)$ and $a_3 = (0, 1, 1)$.
# > The projection is $p = (a_2 + a_3)/3$, because the remainder $r = a_1 - p = (2/3, 2/3, -2/3)$ is
# > orthogonal to both $a_2$ and $a_3$.
# >
# > Since $\|r\|^2 = 4/3$, the estimate is $\hat{x}_1 = (b_1 + b_2 - b_3)/2$, as we found by hand.
# > With noisy answers, its error has $\tau = \sigma / \sqrt{4/3} \approx 0.87\sigma$.

# %% [markdown]
# ### Step 2: find the length of $r$
#
# A longer $r$ gives a smaller error, so we need $\|r\|$ for the attack's random groups. A column
# has $m$ entries, and being orthogonal to the $n - 1$ other columns imposes $n - 1$ conditions. The
# vectors that meet these conditions form a space of $m - n + 1$ dimensions, and $r$ is the part of
# $a_1$ that lies in this space.
#
# Choose $m - n + 1$ orthogonal vectors of length 1 as the axes of that space. The coordinate of $r$
# along an axis $v$ is $v \cdot r = v \cdot a_1 - v \cdot p$. The last term is 0, because $v$ is
# orthogonal to the other columns and $p$ is a linear combination of them. A squared length is the
# sum of the squared coordinates, so
#
# $$\|r\|^2 = \sum_{\text{axes } v} (v \cdot a_1)^2.$$
#
# > **Example.** Our three people have $m = n = 3$, so the space has only one dimension. Its axis is
# > $v = (1, 1, -1)/\sqrt{3}$, which is orthogonal to $a_2 = (1, 0, 1)$ and $a_3 = (0, 1, 1)$. With
# > $a_1 = (1, 1, 0)$, we obtain $v \cdot a_1 = 2/\sqrt{3}$, so $\|r\|^2 = 4/3$, as before.
#
# For random groups, each entry of $a_1$ is 0 or 1 with equal probability. We can therefore write
# $a_1 = c + u$, where every entry of $c$ is $1/2$, and the entries of $u$ are independently $+1/2$
# or $-1/2$. Then $v \cdot a_1 = v \cdot c + v \cdot u$, and we consider the two terms separately.
#
# - **The term $v \cdot c$ is almost 0.** Every query includes about half of the other people, so
#   the average of their columns is almost $c$. The axis $v$ is orthogonal to each of those columns,
#   and hence to their average. This approximation is good when $n$ is large.
# - **The square of $v \cdot u$ has expectation 1/4.** The axis $v$ depends only on the other
#   columns, so it is independent of $u$. Each entry of $u$ has mean 0 and variance $1/4$, so
#   $v \cdot u$ has mean 0 and variance $(v_1^2 + \dots + v_m^2)/4 = 1/4$. For a variable with mean
#   0, the variance is the expectation of the square.
#
# Each axis thus contributes about $1/4$ on average. When there are many axes, their sum is close to
# its expectation, and we can also neglect the 1 in $m - n + 1$:
#
# $$\|r\|^2 \approx \frac{m - n}{4}, \qquad \text{so} \qquad \tau = \frac{\sigma}{\|r\|} \approx \frac{2\sigma}{\sqrt{m - n}}.$$
#
# As a rule of thumb, we use this approximation only when $m$ is at least about $2n$. If $m$ is
# close to $n$, there are few axes, and $\|r\|$ varies greatly from one choice of groups to another.
#
# For 400 queries about 100 people, this predicts $\|r\|^2 \approx 300/4 = 75$. We test the
# prediction on one random matrix, where `lstsq` finds the projection $p$.

# %%
A = rng.integers(2, size=(400, 100))
marias_column = A[:, 0]
other_columns = A[:, 1:]

coefficients = np.linalg.lstsq(other_columns, marias_column)[0]
projection = other_columns @ coefficients
r = marias_column - projection
print(f"squared length of r: {r @ r:.1f}")

# %% tags=["check"]
some_answers = A @ secret + rng.normal(0, 10, 400)
claim(abs(r @ r - 75) < 0.2 * 75, "The squared length is within 20% of the predicted 75.")
claim(
    np.isclose(np.linalg.lstsq(A, some_answers)[0][0], r @ some_answers / (r @ r)),
    "The least-squares estimate for Maria equals r · b / ‖r‖², as Step 1 says.",
)

# %% [markdown]
# ### Step 3: round the estimate
#
# The estimate $\hat{x}_1$ is Gaussian with mean $x_1$ and standard deviation $\tau$. The figure
# shows its density for both values of the secret, when $\sigma = 10$ and $m = 3{,}200$, so that
# $\tau \approx 20/\sqrt{3100} \approx 0.36$. The guess is wrong when the estimate falls on the
# wrong side of $1/2$. For each value of the secret, the probability of this is the shaded area of
# the same color, which is about 8%.

# %%
from scipy.stats import norm

from privlab.explorers import palette, use_course_style

use_course_style()
estimates = np.linspace(-1.2, 2.2, 341)
density_if_0 = norm.pdf(estimates, loc=0, scale=0.36)
density_if_1 = norm.pdf(estimates, loc=1, scale=0.36)
guesses_1 = estimates > 0.5

# %% tags=["subslide"]
plt.plot(estimates, density_if_0, "--", color=palette.BASELINE, label="her secret is 0")
plt.plot(estimates, density_if_1, color=palette.VICTIM, label="her secret is 1")
plt.fill_between(estimates, density_if_0, where=guesses_1, color=palette.BASELINE, alpha=0.3)
plt.fill_between(estimates, density_if_1, where=~guesses_1, color=palette.VICTIM, alpha=0.3)
plt.axvline(0.5, color=palette.ATTACKER, label="threshold 1/2")
plt.title("The guess is wrong when the error carries the estimate past 1/2")
plt.xlabel("least-squares estimate of Maria's secret")
plt.ylabel("density")
plt.legend()
plt.show()

# %% [markdown]
# If $x_1 = 0$, the guess is correct when the error is below $1/2$. The error divided by $\tau$ is a
# standard Gaussian variable, which must then be below $1/(2\tau)$. This has probability
# $\Phi(1/(2\tau))$, where $\Phi$ is the standard Gaussian cumulative distribution function
# (`norm.cdf` in SciPy). If $x_1 = 1$, the error must be above $-1/2$, which by symmetry has the
# same probability. Substituting $\tau$ from Step 2 gives $1/(2\tau) \approx \sqrt{m - n}/(4\sigma)$.

# %% [markdown] tags=["slide"]
# > **Theorem (Accuracy of the least-squares attack).** Let each of $m$ answers have independent
# > Gaussian noise with standard deviation $\sigma$. If $n$ is large and $m$ is at least about $2n$,
# >
# > $$\text{expected accuracy} \approx \Phi\left(\frac{\sqrt{m - n}}{4\sigma}\right).$$
#
# > **Example.** Let $n = 100$ and $\sigma = 10$. With $m = 400$, the accuracy is about
# > $\Phi(\sqrt{300}/40) \approx \Phi(0.43) \approx 67\%$. With $m = 3{,}200$, it is about
# > $\Phi(\sqrt{3100}/40) \approx \Phi(1.39) \approx 92\%$.

# %% [markdown]
# The next plot compares this formula with the attacks that we ran for the explorer.


# %%
def predicted_accuracy(n, m, sigma):
    return norm.cdf(np.sqrt(m - n) / (4 * sigma))


# %% tags=["subslide"]
many_counts = np.arange(200, 3201)
for sigma in (3, 10, 40):
    measured = [np.mean(guesses[m, sigma] == secret) for m in query_counts]
    plt.plot(query_counts, measured, "o", color=palette.ATTACKER)
    plt.plot(many_counts, predicted_accuracy(100, many_counts, sigma), color=palette.ATTACKER)
    plt.text(2300, predicted_accuracy(100, 2300, sigma) - 0.05, f"σ = {sigma}")
plt.axhline(baseline_accuracy, linestyle=":", color=palette.BASELINE, label="baseline")
plt.title("The formula (lines) predicts the measured accuracy (dots)")
plt.xlabel("number of queries m")
plt.ylabel("accuracy")
plt.legend(loc="lower right")
plt.show()

# %% tags=["check"]
formula_errors = []
for (m, sigma), runs in guesses.items():
    formula_errors.append(abs(np.mean(runs == secret) - predicted_accuracy(100, m, sigma)))
claim(
    np.mean(formula_errors) < 0.02 and max(formula_errors) < 0.06,
    "On average, the formula is within two percentage points of the measured accuracy.",
)

# %% [markdown]
# For any fixed $\sigma$, the accuracy approaches 100% as $m$ grows. An office that adds independent
# noise to each answer must therefore limit the number of queries, or choose a larger $\sigma$ when
# it allows more of them. For example, to hold this attack to $\Phi(0.25) \approx 60\%$, it needs
# $\sigma = \sqrt{m - n}$. That is about 17 for 400 queries and about 56 for 3,200, which makes true
# answers of about 25 useless.
#
# Our formula describes only one attack, so a low predicted accuracy does not prove that the secrets
# are safe. [Lesson 12](12_differential_privacy.ipynb) will give a guarantee against every attack.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - Every answer about a group is a linear equation in the secrets, so the attacker can estimate
#   the secrets by least squares, even if all groups are large.
# - With $m$ random groups and independent noise, the error of each estimate has a standard
#   deviation of about $2\sigma/\sqrt{m - n}$.
# - The accuracy is then about $\Phi(\sqrt{m - n}/(4\sigma))$, so no fixed amount of independent
#   noise protects against an unlimited number of queries.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercise 1. If you close the notebook,
# run the cells above again when you return.
#
# ---

# %% [markdown] tags=["slide"]
# ## Second sitting: reconstructing a census block
#
# Our second office accepts no queries. For each **block**, which is a small area with $n$
# residents, it publishes a few fixed tables of counts without any noise.
#
# | The attacker | |
# |---|---|
# | **knows** | how common each kind of record is in the whole town (only our baseline will use this) |
# | **can** | read the block's exact tables, whose totals also give $n$ |
# | **wants** | the list of the block's records, with every attribute correct |

# %% [markdown] tags=["subslide"]
# The tables contain no names, so the attacker cannot have one unknown for each named person.
# Instead, we call each possible combination of attribute values a **cell**, and the unknown $x_k$
# is now the number of residents in cell $k$. Knowing $x$ is the same as knowing the list of
# records. Every published count is a sum over some cells, so the counts again have the form
# $b = Ax$, where $A$ has a row for each count and a column for each cell.

# %% [markdown] tags=["subslide"]
# > **Example (Four cells).** With only the attributes sex and income, there are four cells. The
# > office publishes the totals of the rows and of the columns, which gives four equations.
# >
# > | | High earners | Others | Published |
# > |---|---|---|---|
# > | **Women** | $x_1$ | $x_2$ | 3 |
# > | **Men** | $x_3$ | $x_4$ | 0 |
# > | **Published** | 1 | 2 | |
# >
# > The equations alone have many solutions, such as $x = (2, 1, -1, 1)$. However, a number of
# > people cannot be negative, so $x_3 + x_4 = 0$ forces $x_3 = x_4 = 0$. The column totals then
# > give $x_1 = 1$ and $x_2 = 2$.

# %% [markdown]
# The attacker can thus succeed even when the equations alone do not determine $x$, because she also
# knows that the unknowns are nonnegative integers. Least squares cannot use this knowledge, so we
# need another tool.

# %% [markdown] tags=["subslide"]
# > **Definition (Linear and integer programs).** A **linear program** minimizes a linear function
# > of the unknowns, called the cost, subject to linear equations and inequalities. An **integer
# > program** also requires the unknowns to be integers.
#
# To reconstruct a block, we solve the integer program
#
# $$Ax = b, \qquad x_k \in \{0, 1, 2, \dots\} \text{ for every cell } k.$$
#
# Any solution will do, so the cost is zero for every $x$.

# %% [markdown]
# SciPy's function `milp` solves both kinds of program. Its first argument holds the cost's
# coefficient for each unknown. The option `constraints=(A, low, high)` requires $Ax$ to lie between
# `low` and `high`, so we pass the counts twice to obtain equations. The option `integrality=1` asks
# for integers, and the unknowns are nonnegative by default. We try it on the four cells.

# %% tags=["exact"]
from scipy.optimize import milp


def reconstruct(A, counts):
    cost = np.zeros(A.shape[1])
    result = milp(cost, constraints=(A, counts, counts), integrality=1)
    return result.x.round().astype(int)


# The rows count the women, the men, the high earners and the others.
small_A = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]])
print(reconstruct(small_A, [3, 0, 1, 2]))

# %% [markdown]
# ## The attack on realistic tables
#
# Our town consists of the people in the Adult data set. We describe each person by five attributes:
# one of six age groups, sex, one of three categories of race, being married, and being a high
# earner.

# %%
import pandas as pd

from privlab import datasets

adult = datasets.load("adult")
age_names = ["under 25", "25-34", "35-44", "45-54", "55-64", "65 or over"]

town = pd.DataFrame()
town["age"] = pd.cut(adult.X.age, [0, 24, 34, 44, 54, 64, 120], labels=age_names)
town["sex"] = adult.X.sex
town["race"] = np.where(adult.X.race.isin(["White", "Black"]), adult.X.race, "Other")
town["married"] = adult.X.marital_status.str.startswith("Married")
town["high_earner"] = adult.y == 1

# %% [markdown]
# These attributes give $6 \times 2 \times 3 \times 2 \times 2 = 144$ cells. We list all of them in
# `cells`, and store in `shares` the fraction of the town that belongs to each cell.

# %%
grouped = town.astype("category").groupby(list(town.columns), observed=False)
people_per_cell = grouped.size()  # includes the cells with nobody in them
cells = people_per_cell.index.to_frame(index=False)  # shape (144 cells, 5 attributes)
shares = people_per_cell.to_numpy() / len(town)

# %% [markdown]
# The office publishes four tables, each of which counts the residents for every combination of
# three attributes. One such count is the number of married women aged 25 to 34. Its row of $A$ has
# a 1 for each of the six cells that fit this description, which differ in race and income.

# %% tags=["exact"]
tables = [
    ["age", "sex", "race"],  # 36 counts
    ["age", "sex", "married"],  # 24 counts
    ["age", "sex", "high_earner"],  # 24 counts
    ["race", "married", "high_earner"],  # 12 counts
]
rows = []
for attributes in tables:
    # Each group holds the cells that one published count adds up.
    for _, counted_cells in cells.groupby(attributes, observed=True):
        is_counted = cells.index.isin(counted_cells.index)  # shape (144,)
        rows.append(is_counted)

census_A = np.array(rows, dtype=int)
print("(counts, cells):", census_A.shape)

# %% [markdown]
# There are only 96 equations for 144 unknowns. To make a block, we draw $n$ random people from the
# town and count them by cell, which is what `rng.multinomial` does. The attacker receives only the
# 96 counts. We show the cells that are occupied in the true block or in her reconstruction.

# %% tags=["slide"]
block = rng.multinomial(5, shares)  # shape (144,), the true x
counts = census_A @ block
found = reconstruct(census_A, counts)

comparison = cells.assign(true=block, reconstructed=found)
print(comparison[(block > 0) | (found > 0)].to_string(index=False))

# %% tags=["check"]
claim(np.array_equal(found, block), "All five records are reconstructed exactly.")

# %% [markdown]
# ## How much do the tables reveal?
#
# From now on, we also use the word *block* for a vector $x$, which describes who might live in the
# area. Sometimes several such vectors give the same tables, and the solver may return the wrong
# one, so we need a score for a partly correct reconstruction.

# %% [markdown] tags=["slide"]
# > **Definition (Recovered fraction).** Let $x$ be the true block of $n$ people, and $\hat{x}$ a
# > guess that also has $n$ people. In cell $k$, the guess recovers $\min(x_k, \hat{x}_k)$ records,
# > so the recovered fraction is
# >
# > $$\frac{1}{n} \sum_k \min(x_k, \hat{x}_k).$$
#
# > **Example.** In the table with four cells, the blocks $(1, 1, 0, 1)$ and $(0, 2, 1, 0)$ both
# > have two women, one man and one high earner, so their published totals are equal. If the first
# > is true and the solver returns the second, the recovered fraction is $(0 + 1 + 0 + 0)/3 = 1/3$.

# %% [markdown]
# A high score alone does not show that the tables leak, because common records can be guessed
# without any tables. Our **baseline** is therefore the best guess of an attacker who knows only $n$
# and the town's shares.
#
# She builds her guess one record at a time. If she has already put $j$ records into a cell, one
# more record there is recovered exactly when the true block has more than $j$ people in that cell.
# The true number has a binomial distribution, with $n$ trials and the cell's share as the
# probability of success. She computes the probability of "more than $j$" for every cell, and puts
# the next record where this probability is largest.

# %% [markdown] tags=["subslide"]
# > **Example (The baseline).** Let $n = 2$, and let three cells have the shares 0.6, 0.3 and 0.1.
# > The probabilities that they contain at least one person are $1 - 0.4^2 = 0.84$,
# > $1 - 0.7^2 = 0.51$ and $1 - 0.9^2 = 0.19$, so the first record goes into the first cell.
# >
# > That cell contains a second person with probability $0.6^2 = 0.36$, which is less than 0.51. The
# > second record therefore goes into the second cell, and the guess is $(1, 1, 0)$.

# %%
from scipy.stats import binom


def guess_without_tables(n, shares):
    guess = np.zeros(len(shares), dtype=int)
    for _ in range(n):
        # For each cell, the probability that it holds more people than we have guessed so far.
        probability_of_more = binom.sf(guess, n, shares)
        guess[np.argmax(probability_of_more)] += 1
    return guess


# %% [markdown]
# We now run the attack and the baseline on 20 blocks of each size. The explorer's right panel will
# show the mean recovered fractions. Its left panel shows which records of one block the attack
# recovers, and colors them gray if the baseline recovers them too.

# %%
results = {}
for n in (5, 10, 20, 30, 50, 100):
    baseline_guess = guess_without_tables(n, shares)
    results[n] = []
    for _ in range(20):
        block = rng.multinomial(n, shares)
        found = reconstruct(census_A, census_A @ block)
        results[n].append((block, found, baseline_guess))

# %% [markdown] tags=["slide"]
# In blocks of 100 people, the attack recovers about 85% of the records. However, the baseline
# recovers about 70%, because a large block resembles the town. Most of the attack's score would
# therefore be possible without the tables.
#
# **Predict.** The baseline becomes worse in smaller blocks. Does the attack become worse too? Is
# its lead over the baseline larger in a block of ten people or in a large block?

# %% tags=["subslide"]
explore.blocks(results)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The attack becomes better, so its lead is larger in small blocks. With ten people it recovers
# almost every record, while the baseline recovers about four in ten. Most counts of a small block
# are 0, and each 0 shows that all the cells in that count are empty, which leaves few unknowns.
#
# {{reveal explorer.at(n=10)}}
#
# </details>

# %% [markdown]
# ## Proving that a reconstruction is correct
#
# We scored the attack by looking at the true block, which a real attacker cannot do. She can
# nevertheless be certain in some cases. The counts are exact, so the true block is always a
# solution of her integer program. If she can show that the program has only one solution, then the
# solution that she found must be the true block.
#
# She does not need to list all solutions for this. Every solution has $n$ people in total, because
# the counts of any one table add up to $n$. If another solution had at least as many people as hers
# in every cell, it would either equal hers or have more than $n$ people. A different solution must
# therefore have *fewer* people in some cell, and that can only be a cell that her solution occupies.

# %% [markdown] tags=["slide"]
# > **Theorem (Test of uniqueness).** Let $\hat{x}$ be a solution for a block's exact tables. For
# > each cell $k$ with $\hat{x}_k > 0$, solve the integer program again with the additional
# > constraint $x_k \le \hat{x}_k - 1$. If none of these programs has a solution, then $\hat{x}$ is
# > the only solution, and so it is the true block.
#
# > **Example.** For two women, one man and one high earner, take $\hat{x} = (1, 1, 0, 1)$. With the
# > constraint $x_1 \le 0$, the solver finds $(0, 2, 1, 0)$, so $\hat{x}$ is not unique, and the
# > attacker cannot tell whether the high earner is a woman or the man.

# %% [markdown]
# In `milp`, the option `bounds=(low, high)` limits the unknowns themselves, and `result.success`
# tells us whether a solution was found.


# %% tags=["subslide"]
def is_unique(A, counts, found):
    cost = np.zeros(len(found))
    for cell in np.flatnonzero(found):
        upper_limits = np.full(len(found), np.inf)
        upper_limits[cell] = found[cell] - 1
        result = milp(
            cost, constraints=(A, counts, counts), bounds=(0, upper_limits), integrality=1
        )
        if result.success:
            return False
    return True


# %% [markdown]
# We apply the test to all the blocks that we reconstructed, and plot the fraction that pass it.

# %%
passes_test = {}
for n in results:
    passes_test[n] = []
    for block, found, _ in results[n]:
        passes_test[n].append(is_unique(census_A, census_A @ block, found))

# %% tags=["subslide"]
unique_fractions = [np.mean(passes_test[n]) for n in results]
plt.plot(list(results), unique_fractions, "o-", color=palette.ATTACKER)
plt.title("For most small blocks, the attacker can prove that she is correct")
plt.xlabel("number of people in the block")
plt.ylabel("fraction with a unique solution")
plt.show()

# %% tags=["check"]
proved_wrongly = 0
for n in results:
    for (block, found, _), passed in zip(results[n], passes_test[n], strict=True):
        proved_wrongly += passed and not np.array_equal(block, found)
claim(np.mean(passes_test[10]) >= 0.75, "Most blocks of ten people have a unique solution.")
claim(np.mean(passes_test[100]) <= 0.1, "Hardly any block of 100 people has one.")
claim(proved_wrongly == 0, "Every reconstruction that passes the test is the true block.")

# %% [markdown]
# Large blocks rarely have a unique solution, but that does not make their residents safe, because
# **a record that occurs in every solution is also certain**. In our example, the only solutions are
# $(1, 1, 0, 1)$ and $(0, 2, 1, 0)$, and both contain a woman who is not a high earner. To find such
# records, the attacker solves her integer program with the cost $x_k$. The minimum is the number of
# people that cell $k$ certainly contains. In our blocks of 100 people, more than half of the
# records are certain in this way, on average.
#
# The reconstructed records have no names, but the linkage attack of lesson 26 can continue from
# here. Suppose that the attacker knows Maria's block, age group and sex, and that the tables count
# only one resident with those values. A certain record with those values is then Maria's, and it
# reveals her race, whether she is married and whether she is a high earner.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Every published count is an equation, so all statistics about the same people must be judged
#   together.
# - Least squares averages out independent noise. With $m$ random groups, its accuracy is about
#   $\Phi(\sqrt{m - n}/(4\sigma))$.
# - An integer program can reconstruct a block from fewer counts than there are cells. Small blocks
#   are the most exposed, and with exact tables the attacker can often prove that she is correct.
# - To measure what the tables reveal, compare the attack with the best guess that sees no tables.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import database_reconstruction as exercises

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
# **Exercise 1. The number of queries.** *Easy, about 10 minutes.*
#
# An office holds the secrets of `n` people, and adds independent Gaussian noise with standard
# deviation `sigma` to each answer. With $m$ queries, the least-squares attack has an accuracy of
# about $\Phi(\sqrt{m - n}/(4\sigma))$, if $n$ is large and $m$ is at least about $2n$. Return the
# $m$ at which this formula equals `accuracy`, which lies between 0.5 and 1. Do not round the
# result. The inverse of $\Phi$ is `norm.ppf`, from `scipy.stats`.


# %%
def queries_needed(n, sigma, accuracy):
    ### BEGIN SOLUTION
    square_root = 4 * sigma * norm.ppf(accuracy)
    return n + square_root**2
    ### END SOLUTION


exercises.bill.check(queries_needed)

# %% [markdown]
# **Exercise 2. Minimize absolute errors.** *Medium, about 20 minutes.*
#
# An **outlier** is an answer with a very large error, and least squares is sensitive to it. For
# example, take three measurements 1, 1 and 10 of one number $x$. The sum of squared errors is
# smallest at their mean, $x = 4$, but the sum of *absolute* errors is smallest at their median,
# $x = 1$.
#
# You receive two arrays `a` and `b`, which each hold $m$ numbers. Their entries satisfy
# $b_j \approx a_j x$ except for some outliers. Return the single number $x \ge 0$ that minimizes
# $\sum_j |a_j x - b_j|$.
#
# An absolute value is not linear, but we can still write this problem as a linear program. Give
# each equation two more unknowns, $u_j \ge 0$ and $w_j \ge 0$, which are called **slack variables**:
#
# $$\text{minimize } \sum_j (u_j + w_j) \qquad \text{subject to} \qquad a_j x + u_j - w_j = b_j \text{ for every } j.$$
#
# If $b_j - a_j x = -3$, for instance, then $u_j - w_j$ must be $-3$, and the cheapest choice is
# $u_j = 0$ and $w_j = 3$. At the minimum, $u_j + w_j$ therefore equals the absolute error.
#
# Put the $1 + 2m$ unknowns into one vector, in the order $x, u_1, \dots, u_m, w_1, \dots, w_m$. For
# $m = 2$, the cost's coefficients are $(0, 1, 1, 1, 1)$, and the matrix of the equations has the
# rows $(a_1, 1, 0, -1, 0)$ and $(a_2, 0, 1, 0, -1)$. You can build such a matrix with
# `np.column_stack` and `np.eye`. Then `milp(cost, constraints=(matrix, b, b)).x`, from
# `scipy.optimize`, is the best vector of nonnegative real numbers.


# %%
def fit_despite_outliers(a, b):
    ### BEGIN SOLUTION
    m = len(b)
    matrix = np.column_stack([a, np.eye(m), -np.eye(m)])  # shape (m, 1 + 2m)
    cost = np.concatenate([[0], np.ones(2 * m)])
    result = milp(cost, constraints=(matrix, b, b))
    return result.x[0]
    ### END SOLUTION


exercises.absolute_errors.check(fit_despite_outliers)

# %% [markdown]
# **Exercise 3. Build an attack on an office that lies.** *Hard, about 30 minutes.*
#
# Each of `n` people has a secret that is 0 or 1. The function `ask(group)` takes an array with True
# or False for each person, and returns the sum of the secrets in that group, with three defenses:
#
# - It adds Gaussian noise with standard deviation 0.3 to the answer.
# - With probability 1/7, it returns a uniformly random number between 0 and `n` instead.
# - It refuses a group of fewer than `n / 4` people, and a group that it has seen before. A refused
#   query fails the check.
#
# You may call `ask` at most `4 * n` times. Return an array with your guess, 0 or 1, for each
# person. The check tries two offices with 80 people each, and allows two wrong guesses per office.
#
# The false answers are outliers, so choose a fit that tolerates them, and use what you know about
# the range of a secret. The function `milp` from `scipy.optimize` solves linear programs, and it is
# much faster if you do not ask for integers.


# %%
def see_through_lies(ask, n):
    ### BEGIN SOLUTION
    rng = np.random.default_rng()
    m = 4 * n
    # Random halves are large enough, and a repetition is extremely unlikely.
    A = np.array([rng.permutation(n) < n // 2 for _ in range(m)])
    answers = np.array([ask(group) for group in A])

    # The unknowns are the n secrets, followed by two slack variables for each answer.
    matrix = np.column_stack([A, np.eye(m), -np.eye(m)])
    cost = np.concatenate([np.zeros(n), np.ones(2 * m)])
    upper_limits = np.concatenate([np.ones(n), np.full(2 * m, np.inf)])
    result = milp(cost, constraints=(matrix, answers, answers), bounds=(0, upper_limits))
    estimate = result.x[:n]
    return (estimate > 0.5).astype(int)
    ### END SOLUTION


exercises.lies.check(see_through_lies)

# %% [markdown]
# **To discuss.** One researcher reports that an attack on a census recovered half of the records.
# Another replies that guessing without the tables would recover nearly as many. What would you
# measure to decide whether the tables are harmful?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Small errors of any kind allow reconstruction
#
# Our formula for the accuracy assumed independent Gaussian noise. Could an office protect the
# secrets with small errors that it chooses more cleverly? We return to the first sitting's setting,
# in which each of $n$ people has a secret $x_i$ that is 0 or 1.
#
# > **Theorem (Dinur and Nissim).** Suppose that the office answers the query for every subset of
# > the people, each with an error of at most $E$. Let $\hat{x}$ be any vector of zeros and ones
# > whose subset sums are all within $E$ of the answers. Then $\hat{x}$ differs from $x$ for at most
# > $4E$ people.
#
# The attacker can find such a vector by trying all candidates, and one exists because $x$ itself
# qualifies.
#
# **Proof.** Let $S$ be the set of people with $x_i = 1$ and $\hat{x}_i = 0$, and let $|S|$ be their
# number. The subset sum for $S$ is $|S|$ under $x$, and 0 under $\hat{x}$. The office's answer for
# $S$ is within $E$ of both numbers, so $|S| \le 2E$. For the people with $x_i = 0$ and
# $\hat{x}_i = 1$, the roles of $x$ and $\hat{x}$ are exchanged, so there are also at most $2E$ of
# them. Every wrong guess belongs to one of these two sets. ∎
#
# > **Example.** With $n = 10{,}000$ people and errors of at most $E = 25$, at most 100 guesses are
# > wrong. The accuracy is therefore at least 99%, however the office chooses its errors.
#
# This attack needs all $2^n$ queries, so it is not practical. The same paper shows that a number of
# random queries not much larger than $n$ is enough to recover most secrets, if all errors are much
# smaller than $\sqrt{n}$. We state that result without proof.

# %% [markdown]
# ### Tables with noise
#
# The census office can defend itself by adding independent noise to each of a block's 96 counts.
# Our noise is an integer $z$ whose probability is proportional to $e^{-\varepsilon |z|/4}$, so that
# a smaller parameter ε (epsilon) means more noise. The difference of two geometric random variables
# has this distribution.


# %%
def add_noise(counts, epsilon):
    success_probability = 1 - np.exp(-epsilon / 4)
    up = rng.geometric(success_probability, len(counts))
    down = rng.geometric(success_probability, len(counts))
    return counts + up - down


# %% [markdown]
# The noisy counts usually contradict each other, so $Ax = b$ has no solution, and the test of
# uniqueness no longer applies. An attacker who knows about the noise looks for the **nearest
# block** instead, which minimizes the sum of absolute errors. She uses the slack variables of
# Exercise 2, and we also tell her the block's size $n$. The option `node_limit` shortens the
# solver's search, so the block that it returns may not be the very nearest.


# %%
def nearest_block(A, noisy_counts, n):
    m, n_cells = A.shape
    matrix = np.column_stack([A, np.eye(m), -np.eye(m)])
    is_cell = np.concatenate([np.ones(n_cells), np.zeros(2 * m)])  # 0 for a slack variable
    cost = 1 - is_cell
    fits_counts = (matrix, noisy_counts, noisy_counts)
    has_n_people = (is_cell, n, n)
    result = milp(
        cost,
        constraints=[fits_counts, has_n_people],
        integrality=is_cell,
        options={"node_limit": 20},
    )
    return result.x[:n_cells].round()


# %% [markdown]
# We attack our 20 blocks of ten people again, at three levels of noise.

# %%
recovered = {"baseline": [], "ε = 1": [], "ε = 4": [], "ε = 10": []}
for block, _, baseline_guess in results[10]:
    recovered["baseline"].append(np.minimum(block, baseline_guess).sum() / 10)
    for epsilon in (1, 4, 10):
        noisy_counts = add_noise(census_A @ block, epsilon)
        found = nearest_block(census_A, noisy_counts, 10)
        recovered[f"ε = {epsilon}"].append(np.minimum(block, found).sum() / 10)

for name, fractions in recovered.items():
    print(f"{name:8}  {np.mean(fractions):4.0%} recovered")

# %% tags=["check"]
claim(
    np.mean(recovered["ε = 1"]) < np.mean(recovered["baseline"]) < np.mean(recovered["ε = 10"]),
    "This attack is worse than the baseline at ε = 1, and better at ε = 10.",
)

# %% [markdown]
# A score below the baseline shows only that this attacker trusts the noisy counts too much. An
# attacker who combines them properly with the town's shares does at least as well as the baseline
# on average, and you can build that attacker in the lab *Rebuild the table*.
#
# **After lesson 12**, you can see why ε is divided by 4. Adding or removing one person changes one
# count in each of the four tables by 1. Each of these changes multiplies the probability of any
# output by at most $e^{\varepsilon/4}$, so all four tables together are ε-differentially private.
# This guarantee has three conditions.
#
# - Every count receives noise, including the zeros, because an exact zero would prove that nobody
#   with those attributes lives in the block.
# - The neighboring data sets differ by adding or removing one person. Replacing Maria's record by a
#   different one means removing one record and adding another. That can change eight counts, so the
#   guarantee for an arbitrary replacement is only 2ε.
# - It covers only these four noisy tables. Further noisy tables would add their own ε, and an exact
#   block size, such as we gave to our attacker, is outside the guarantee.
#
# ### A problem for pencil and paper
#
# A block has three residents, whose mean age is 44 and whose median age is 30. Two of them are
# women, with a mean age of 51. The office does not publish the mean age of the men, because there
# is only one man. What can you deduce about the three ages?
#
# <details><summary><b>Solution</b></summary>
#
# All three ages add up to $3 \times 44 = 132$, and the women's ages add up to $2 \times 51 = 102$,
# so the man is 30. Withholding a number does not protect it when it can be computed from the
# published ones. The women's ages are not determined. Because the median is 30, one woman is at
# most 30, and the other is then at least $102 - 30 = 72$.
#
# </details>

# %% [markdown]
# ## Sources
#
# {{checked}} The formula for the accuracy is this course's own derivation, which we compared with
# simulation. The figures for the US census are from the abstract of Abowd and others.
#
# - Exercise 3 follows Dwork, McSherry and Talwar, *The Price of Privacy and the Limits of LP
#   Decoding*, 2007.
# - The argument for a baseline: Ruggles and Van Riper, *The Role of Chance in the Census Bureau
#   Database Reconstruction Experiment*, 2022.
# - The data: Becker and Kohavi, *Adult*, 1996. Our blocks are random people from this data set, and
#   they are far simpler than real census blocks.
#
# **Read next**
#
# - Dinur and Nissim, *Revealing Information while Preserving Privacy*, 2003. As you read, ask what
#   they assume about the errors, and how their efficient attack differs from least squares.
# - Abowd and others,
#   [A Simulated Reconstruction and Reidentification Attack on the 2010 U.S. Census](https://arxiv.org/abs/2312.11283),
#   2023. As you read, ask how their attacker verifies a reconstruction without the true records,
#   and which baselines they compare it with.
#
# {{next}}
