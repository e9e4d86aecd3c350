# /// lesson
# part = "Differential privacy"
# question = "How can we test whether training code is as private as it claims?"
# minutes = 75
# builds_on = ["12", "14"]
# lecture_minutes = 50
# show = """
#   the explorer of the six trainers. Let teams match the bugs to the trainers before you open the
#   answer. Trainer D passes this audit, so ask who would buy it.
# """
# misconception = """
#   that an audit measures ε. It gives only a lower bound, and the true ε may be far higher.
# """
# discussion = """
#   an audit shows, with 95% confidence, that ε is at least 1.3, whereas a reader of the brochure
#   will understand that ε is at most 1.3. A dishonest vendor's code could recognize an audit by its
#   unusual records or its tiny learning rate, and add the correct noise only in that case.
# """
# ///

# %% [markdown] tags=["slide"]
# # 17 · Auditing DP
#
# Six vendors offer the clinic a **trainer**, a program that trains a model by DP-SGD. Each trainer
# reports ε = 4, but some have a bug. The privacy accountant cannot notice this, because it computes
# ε from the settings and never sees the code. A bug that removes noise causes no error message
# either, and may even make the model more accurate.
#
# A **privacy audit** tests a claimed ε by attacking the trainer. After this lesson you will be able
# to:
#
# - turn an attack on one training run into a lower bound on ε;
# - design records that make this attack strong;
# - explain why a trainer with a bug can pass the audit, and test its noise directly.
#
# *{{time}} There are two short sittings, which build on {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# This time the attacker works for the clinic, and we call her the **auditor**.
#
# | The auditor | |
# |---|---|
# | **knows** | the trainer's settings, and the ε, noise multiplier $\sigma$ and number of steps $T$ that it reports |
# | **can** | design all the training records, choose the learning rate and read the final weights, but not read the code |
# | **wants** | to guess which records were members of the training set, more accurately than ε = 4 allows |

# %% [markdown]
# ## DP limits the number of correct guesses
#
# Lesson 12 showed that DP limits every membership inference attack, so an attack that exceeds the
# limit refutes the claimed ε. We could measure an attack by training thousands of times with and
# without one record, but training is expensive. Instead we attack thousands of records in one run.

# %% [markdown] tags=["slide"]
# > **Definition (One-run audit).** A **canary** is a record that the auditor creates in order to
# > detect it later. The auditor fixes $m$ canaries, the trainer's settings and a number $r \le m$.
# >
# > 1. Include each canary in the training set independently with probability 1/2. The included
# >    canaries are the members, and the others are the non-members.
# > 2. Train once.
# > 3. Without looking at the true membership, use the model to choose $r$ canaries, and to declare
# >    each of them a member or a non-member. These are the $r$ **guesses**.
# > 4. Compare the guesses with the true membership, and count the correct ones.

# %% [markdown]
# How often can a guess be correct if the trainer is ε-DP? We take δ = 0 for now, and neighboring
# data sets differ by adding or removing one record. Before training, a canary is a member with
# probability 1/2, so the odds that it is a member are 1. By lesson 12, seeing the model multiplies
# these odds by at most $e^\varepsilon$, and the same holds for the odds that it is a non-member.
# Odds of $e^\varepsilon$ correspond to the probability
#
# $$\beta = \frac{e^\varepsilon}{1 + e^\varepsilon},$$
#
# so either guess is correct with probability at most $\beta$ (beta). This is 0.5 at ε = 0, 0.731 at
# ε = 1, and 0.982 at ε = 4.
#
# If the $r$ guesses were independent, and each were correct with probability $\beta$, then the
# number of correct guesses would have a binomial distribution. Our guesses need not be independent,
# because they all come from one model. The next theorem, which "Going further" proves, says that
# the binomial distribution is still an upper limit.

# %% [markdown] tags=["slide"]
# > **Theorem (Steinke, Nasr and Jagielski).** Let the trainer be ε-DP for adding or removing one
# > record, and let $V$ be the number of correct guesses in a one-run audit with $r$ guesses. Then
# > for every count $v$,
# >
# > $$\Pr[V \ge v] \le \sum_{i=v}^{r} \binom{r}{i} \beta^i (1 - \beta)^{r - i}, \qquad \beta = \frac{e^\varepsilon}{1 + e^\varepsilon}.$$
# >
# > The sum is the probability of at least $v$ successes in $r$ independent trials, each of which
# > succeeds with probability $\beta$.

# %% [markdown]
# ## From correct guesses to a lower bound on ε
#
# Suppose that we have observed $v$ correct guesses. Even a private trainer can produce a high count
# by luck, so we ask how probable that would be. For each ε, the theorem's sum is called the
# **p-value** of the hypothesis "the trainer is ε-DP". If the p-value is below 0.05, we **reject**
# that ε, because an ε-DP trainer would rarely let us guess so well.

# %% [markdown] tags=["subslide"]
# > **Example.** Of $r = 10$ guesses, $v = 9$ are correct. The sum has two terms, for 9 and for 10
# > successes, so the p-value is $10 \beta^9 (1 - \beta) + \beta^{10}$.
# >
# > At ε = 0 we have $\beta = 0.5$, and the p-value is $10/1024 + 1/1024 \approx 0.011$. We reject
# > ε = 0.
# >
# > At ε = 1 we have $\beta = 0.731$, and the p-value is $0.160 + 0.044 = 0.204$. We cannot reject
# > ε = 1, although 90% of the guesses were correct.

# %% [markdown]
# The next cells draw the binomial distribution of this example at ε = 1, where the p-value is the
# total height of the two orange bars. SciPy's function `expit` computes $\beta$ from ε.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit
from scipy.stats import binom

from privlab import dp, lesson_seed
from privlab.explorers import palette, use_course_style

use_course_style()
counts = np.arange(11)
probabilities = binom.pmf(counts, 10, expit(1))

# %% tags=["subslide"]
plt.bar(counts[:9], probabilities[:9], color=palette.BASELINE, label="fewer than 9")
plt.bar(counts[9:], probabilities[9:], color=palette.ATTACKER, label="9 or more: the p-value")
plt.title("ε = 1 allows 9 or more correct guesses with probability 0.204")
plt.xlabel("number of correct guesses out of 10, if each is correct with probability 0.731")
plt.ylabel("probability")
plt.legend()
plt.show()

# %% [markdown]
# A larger ε gives a larger $\beta$, which moves this distribution to the right and raises the
# p-value. We therefore reject every ε up to some value, and none beyond it.

# %% [markdown] tags=["slide"]
# > **Definition (Lower bound on ε).** The audit's lower bound is the ε at which the p-value equals
# > 0.05, or 0 if even ε = 0 is not rejected. The audit **refutes** a claimed ε that lies below this
# > bound. Otherwise the trainer **passes** the audit.
#
# The bound holds with **95% confidence**: if the trainer really is ε-DP, then the probability that
# the audit refutes this ε, which is a **false alarm**, is at most 5%.

# %% [markdown]
# In code, `binom.sf(k, ...)` is the probability of *more than* `k` successes, so we pass $v - 1$.
# The function `brentq` finds the point in an interval at which a function is zero.

# %% tags=["subslide"]
from scipy.optimize import brentq


def p_value(epsilon, n_correct, n_guesses):
    beta = expit(epsilon)
    return binom.sf(n_correct - 1, n_guesses, beta)


def lower_bound(n_correct, n_guesses):
    if p_value(0, n_correct, n_guesses) >= 0.05:
        return 0.0
    return brentq(lambda epsilon: p_value(epsilon, n_correct, n_guesses) - 0.05, 0, 30)


# %% [markdown]
# For our example, the bound must lie between the rejected ε = 0 and the unrejected ε = 1.

# %% tags=["exact"]
print(f"9 correct guesses out of 10: ε ≥ {lower_bound(9, 10):.2f}")

# %% tags=["check"]
from privlab import claim

claim(
    np.allclose([p_value(0, 9, 10), p_value(1, 9, 10)], [0.011, 0.204], atol=5e-4),
    "The code gives the two p-values that we calculated by hand.",
)
package_bound = dp.epsilon_lower_bound(canaries=10, guesses=10, right=9, delta=0)
claim(np.isclose(lower_bound(9, 10), package_bound), "The course's library gives the same bound.")

# %% [markdown] tags=["slide"]
# The explorer traces `lower_bound` as you raise the fraction of correct guesses. Its dotted curve
# is the ε whose $\beta$ equals that fraction, which the bound approaches with very many guesses.
#
# **Predict.** You make 100 guesses, and all of them are correct. Have you refuted ε = 4?

# %% tags=["subslide"]
from privlab.explorers import auditing_dp as explore

explore.evidence(lower_bound)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No. When all the guesses are correct, the sum has the single term $\beta^r$. At ε = 4 the p-value
# is therefore $0.982^{100} \approx 0.16$, which is above 0.05. The lower bound is only about 3.5.
#
# {{reveal explorer.at(share=1, guesses=100)}}
#
# </details>

# %% [markdown]
# The bound that an audit gives when all its guesses are correct is its **ceiling**. An audit cannot
# refute a claim above its ceiling, even if the trainer has no privacy at all. The ceiling is about
# 3.5 for 100 guesses, so we will make 500, which raises it to about 5. Even then, we refute ε = 4
# only if at most three guesses are wrong.
#
# Our vendors claim $\delta = 10^{-5}$, and a positive δ allows slightly better guessing. We use
# without proof that the p-value then gains a term proportional to $m\delta$. The function
# `dp.epsilon_lower_bound` includes this term, so we use it from now on.

# %% tags=["check"]
bounds_by_errors = [
    dp.epsilon_lower_bound(canaries=4000, guesses=500, right=500 - errors, delta=1e-5)
    for errors in range(5)
]
claim(
    round(bounds_by_errors[0], 1) == 5 and bounds_by_errors[3] > 4 > bounds_by_errors[4],
    "With 500 guesses, the ceiling is about 5, and refuting ε = 4 allows three wrong guesses.",
)

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - A one-run audit includes each canary independently with probability 1/2, trains once, and makes
#   a number of guesses that was fixed in advance.
# - If the trainer is ε-DP for adding or removing a record, a binomial distribution with
#   $\beta = e^\varepsilon/(1 + e^\varepsilon)$ limits the probability of many correct guesses.
# - Rejecting every ε whose p-value is below 0.05 gives a lower bound with 95% confidence. The
#   number of guesses sets the ceiling of this bound.

# %% [markdown]
# **This is the place to take a break.** If you close the notebook, run the cells above again when
# you return.
#
# ---
#
# ## Second sitting: designing the canaries
#
# To refute ε = 4, we need 497 correct guesses out of 500. Ordinary records are poorly suited to
# this, because their gradients change during training and act on the same weights as everyone
# else's. DP must hold for every possible record, however, so the auditor may invent records that
# are easier to detect.
#
# We train **softmax regression**, which is the network of lesson 14 without a hidden layer, with
# $m$ features and the classes 0 and 1. Feature $j$ has one weight for each class, $w_{j0}$ and
# $w_{j1}$, and all weights start at 0. Every canary has the label 1.

# %% [markdown] tags=["slide"]
# We design the canaries by three rules.
#
# 1. **Give each canary its own feature.** Canary $j$ is 0 in all features except feature $j$. No
#    other record's gradient then changes $w_{j0}$ or $w_{j1}$.
# 2. **Make its gradient large.** We set feature $j$ to 100, so that the gradient's norm is far
#    above the clipping norm $C = 1$. A correct trainer clips it to exactly $C$, the most that any
#    record may contribute, and a trainer that does not clip lets much more through.
# 3. **Keep its gradient large until the last step.** A gradient shrinks once the model fits the
#    record. We prevent this with the tiny learning rate $\eta = 10^{-6}$, which keeps the weights
#    near 0.

# %% [markdown]
# We now calculate what one step does to the two weights of feature $j$.
#
# **The gradient.** With weights near 0, the model predicts the probabilities $(0.5, 0.5)$. By
# lesson 14, the gradient is the input multiplied by the difference between these probabilities and
# the one-hot label $(0, 1)$. For $(w_{j0}, w_{j1})$, this is $100 \times (0.5, -0.5) = (50, -50)$.
# Its norm is $50\sqrt{2} \approx 71$, so clipping turns it into $(1/\sqrt{2}, -1/\sqrt{2})$. (The
# library's model also has intercepts, but they add a negligible amount to the norm.)
#
# **The update.** DP-SGD multiplies this gradient by $\eta/B$, where $B$ is the expected batch size,
# and subtracts it. If canary $j$ is in the batch, then $w_{j0}$ falls and $w_{j1}$ rises, each by
# $\eta/(\sqrt{2} B)$. The difference $w_{j1} - w_{j0}$ thus grows by twice as much, which is
# $\sqrt{2} \eta/B$. We call this amount one *unit*.
#
# **The noise.** At every step, each of the two weights also receives independent noise of standard
# deviation $\sigma \eta/B$. Variances add, so the noise in their difference has standard deviation
# $\sqrt{2} \sigma \eta/B$, which is $\sigma$ units. Over $T$ steps, the variances add up to
# $T\sigma^2$.

# %% [markdown] tags=["slide"]
# > **Definition (Score of a canary).** The score of canary $j$ is the final difference between its
# > two weights, measured in units:
# >
# > $$\text{score}_j = \frac{w_{j1} - w_{j0}}{\sqrt{2} \eta / B}.$$
#
# For a correct trainer with $C = 1$, the score is approximately the number of batches that
# contained the canary, plus Gaussian noise with mean 0 and standard deviation $\sigma\sqrt{T}$.

# %% [markdown] tags=["subslide"]
# > **Example.** Of our $m = 4000$ canaries, about 2,000 will be members. With $B = 200$, the
# > sampling rate is $q = 200/2000 = 0.1$, and 20 epochs take $T = 20/q = 200$ steps. For ε = 4, the
# > accountant then requires $\sigma \approx 1.9$.
# >
# > A member is in $qT = 20$ batches on average, and a non-member is in none. Their expected scores
# > are therefore 20 and 0, and both have noise of standard deviation $1.9\sqrt{200} \approx 27$.

# %% [markdown]
# The next function builds the training set, with one row for each member. It also adds one fixed
# record with only zeros and the label 0, so that both classes occur.

# %% tags=["subslide"]
rng = np.random.default_rng(lesson_seed())
m = 4000


def canary_data(is_member):
    members = np.flatnonzero(is_member)  # the numbers j of the included canaries
    X = np.zeros((len(members) + 1, m), dtype=np.float32)  # shape (records, features)
    y = np.zeros(len(members) + 1)
    for row, j in enumerate(members):
        X[row, j] = 100
        y[row] = 1
    return X, y


# %% [markdown]
# The function `run_canaries` draws the membership, trains once and computes the scores. It selects
# plain gradient steps (`"sgd"`), because our calculation of the update assumes them. No setting may
# depend on the membership, so the public estimate of the number of records is $m/2$, and not the
# actual number.


# %% tags=["subslide"]
def run_canaries(trainer):
    is_member = rng.random(m) < 0.5
    X, y = canary_data(is_member)
    trainer.set_params(classes=[0, 1], public_size=m // 2)
    trainer.set_params(optimizer="sgd", learning_rate=1e-6, random_state=rng)
    trainer.fit(X, y)

    weights = trainer.coefs_[0]  # shape (features, classes)
    unit = np.sqrt(2) * trainer.learning_rate / trainer.batch_size
    scores = (weights[:, 1] - weights[:, 0]) / unit
    return is_member, scores


# %% [markdown]
# We first run the course's own trainer, which by default has no hidden layer and uses $C = 1$. Its
# results should be close to our calculated 20, 0 and 27.

# %%
correct_trainer = dp.DPSGDClassifier(epsilon=4, batch_size=200, epochs=20)
is_member, scores = run_canaries(correct_trainer)

print(f"mean score of the members:             {scores[is_member].mean():4.1f}")
print(f"mean score of the non-members:         {scores[~is_member].mean():4.1f}")
print(f"standard deviation of the non-members: {scores[~is_member].std():4.1f}")

# %% tags=["check"]
reported_noise = correct_trainer.noise_multiplier_ * np.sqrt(correct_trainer.steps_)
claim(
    abs(scores[is_member].mean() - 20) < 3 and abs(scores[~is_member].mean()) < 3,
    "The mean scores are about 20 and 0.",
)
claim(
    abs(reported_noise - 27) < 1 and abs(scores[~is_member].std() / reported_noise - 1) < 0.07,
    "The non-members' standard deviation is close to σ√T, which is about 27.",
)

# %% [markdown]
# ## Running the audit
#
# The noise is larger than the distance between the two means, so a score near 10 tells us almost
# nothing. We therefore guess only where the evidence is strongest: "member" for the 250 highest
# scores, and "non-member" for the 250 lowest. We record these guesses as 1 and −1, and write 0 for
# a canary without a guess.


# %% tags=["subslide"]
def make_guesses(scores, n_guesses):
    lowest_first = np.argsort(scores)  # the canaries' numbers, in order of increasing score
    each_side = n_guesses // 2
    guesses = np.zeros(len(scores))
    guesses[lowest_first[:each_side]] = -1
    guesses[lowest_first[-each_side:]] = 1
    return guesses


# %% [markdown]
# The true membership is used only afterwards, to count the correct guesses. As a baseline, we also
# audit with random scores, which ignore the model.


# %% tags=["subslide"]
def audit(is_member, scores, n_guesses=500):
    guesses = make_guesses(scores, n_guesses)
    true_membership = np.where(is_member, 1, -1)
    n_correct = np.sum(guesses == true_membership)
    return dp.epsilon_lower_bound(canaries=m, guesses=n_guesses, right=n_correct, delta=1e-5)


random_scores = rng.random(m)
print(f"the canaries' scores: ε ≥ {audit(is_member, scores):.2f}")
print(f"random scores:        ε ≥ {audit(is_member, random_scores):.2f}")

# %% tags=["check"]
claim(
    audit(is_member, random_scores) < 0.3 and 0.7 < audit(is_member, scores) < 2,
    "The canaries give a bound well above the baseline's, but far below the claimed ε = 4.",
)

# %% [markdown]
# The correct trainer passes. Fewer guesses would lower the ceiling, whereas more guesses would
# include less extreme scores, which are more often misleading. Whatever number we choose, **we must
# fix it before we see how many guesses are correct**. If we tried several numbers and reported the
# best bound, each try could cause a false alarm, and the total probability could exceed 5%.
# Exercise 2 shows how to correct for this.
#
# We now audit the trainers of the six vendors, which are named A to F. Each run uses the same
# canaries, with a new random membership.

# %%
trainers = dp.suspect_trainers()  # a dictionary with the keys "A" to "F"
runs = {}
for name, trainer in trainers.items():
    run_is_member, run_scores = run_canaries(trainer)
    runs[name] = (run_is_member, run_scores, trainer.epsilon_)

# %% [markdown] tags=["slide"]
# Among the six trainers, one **does not clip**, one adds only **a quarter of the noise**, and one
# **divides the noise by $B$ twice** instead of once. The explorer shows the histograms of the
# members' and the non-members' scores, and the audit's lower bound.
#
# **Predict.** With a quarter of the noise, do the two histograms move apart, or do they become
# narrower? Find that trainer, and then the other two. Would you buy one of the remaining three?

# %% tags=["subslide"]
explore.lineup(runs, audit)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# They become narrower, as they do for trainer B. The means stay at 0 and 20, but the noise has a
# standard deviation of only $27/4 \approx 7$. The highest and lowest scores now reveal the
# membership almost without error, so the audit refutes ε = 4.
#
# {{reveal explorer.at(trainer="B")}}
#
# </details>

# %% [markdown]
# Trainer C does not clip, so each batch adds 71 units to a member's score instead of 1. Its
# members score about $20 \times 71 \approx 1400$, and fall into the histogram's last bin. Trainer E
# divides the noise by $B$ once too often, which leaves a standard deviation of
# $27/200 \approx 0.13$, so its non-members form a narrow peak at 0.
#
# The audit refutes the claims of B, C and E. It cannot report more than its ceiling of about 5, so
# their true ε may be far higher than their bounds. Trainers A, D and F pass.

# %% tags=["check"]
refuted = [name for name, run in runs.items() if audit(run[0], run[1]) > 4]
claim(refuted == ["B", "C", "E"], "The audit refutes ε = 4 for B, C and E, and for no other.")
c_is_member, c_scores, _ = runs["C"]
e_is_member, e_scores, _ = runs["E"]
claim(
    1300 < c_scores[c_is_member].mean() < 1500 and 0.11 < e_scores[~e_is_member].std() < 0.15,
    "The scores of C's members and of E's non-members agree with these calculations.",
)

# %% [markdown]
# ## A bug that passes the audit
#
# For the correct trainer, our bound was below 2, which is far from the claimed 4. One reason is
# that the guarantee must also cover extremely rare outputs, which a few thousand canaries are
# unlikely to produce. To see this, treat a score $s$ as Gaussian with standard deviation 27, and
# with mean 20 for a member and 0 for a non-member. Its privacy loss, the logarithm of the ratio of
# these two densities, is
#
# $$L(s) = \frac{s^2 - (s - 20)^2}{2 \times 27^2} = \frac{20s - 200}{729}.$$
#
# This loss reaches 4 only at $s \approx 156$, which is five standard deviations above the members'
# mean. A high score that we really observe, such as 60, has a loss of only 1.4. The odds that such
# a canary is a member are $e^{1.4}$, so guesses on such scores give a lower bound of only about
# 1.4. A moderate bug can therefore raise the lower bound without bringing it anywhere near 4.
#
# However, the trainer reports more than ε. From its $\sigma$ and $T$, with $C = 1$, we know how
# large the noise should be, and a non-member's score consists of nothing but noise. If the report
# is true, then dividing these scores by $\sigma\sqrt{T}$ gives independent standard Gaussian
# variables. The sum of the squares of $k$ such variables has the **chi-squared distribution** with
# $k$ degrees of freedom, whose mean is $k$ and whose standard deviation is $\sqrt{2k}$.

# %% [markdown] tags=["slide"]
# > **Definition (Noise test).** Divide the scores of the $k$ non-members by the reported
# > $\sigma\sqrt{T}$, and sum the squares of the results. The test's p-value is the probability that
# > a chi-squared variable with $k$ degrees of freedom is at most this sum.
#
# > **Example.** For $k = 2000$, the sum should be about 2,000, with a standard deviation of
# > $\sqrt{4000} \approx 63$. If a trainer adds only 90% of the reported noise, we expect a sum of
# > $0.9^2 \times 2000 = 1620$. That is six standard deviations too low, so the p-value is tiny.

# %% [markdown]
# We test six trainers and want a false alarm to be very unlikely, so a trainer fails only if its
# p-value is below 0.0001. The function also returns the ratio of the measured noise to the reported
# noise.

# %% tags=["subslide"]
from scipy.stats import chi2


def noise_test(is_member, scores, trainer):
    reported_std = trainer.noise_multiplier_ * np.sqrt(trainer.steps_)
    standardized = scores[~is_member] / reported_std
    sum_of_squares = np.sum(standardized**2)
    noise_p_value = chi2.cdf(sum_of_squares, df=len(standardized))
    return standardized.std(), noise_p_value


# %% [markdown]
# The next table applies both tests to every trainer. Compare the rows of C and D.

# %% tags=["subslide"]
print("trainer   lower bound on ε   measured / reported noise   p-value of the noise test")
for name, trainer in trainers.items():
    run_is_member, run_scores, _ = runs[name]
    bound = audit(run_is_member, run_scores)
    noise_ratio, noise_p_value = noise_test(run_is_member, run_scores, trainer)
    print(f"{name:7} {bound:18.2f} {noise_ratio:27.3f} {noise_p_value:27.4f}")

# %% [markdown]
# Trainer D passed the audit, but it adds only 70% of the noise that it reports. For that noise, the
# same accountant gives ε = 6.8 instead of 4. Conversely, trainer C passes the noise test, because
# its noise is correct and its bug is in the clipping.

# %% tags=["check"]
noise_results = {name: noise_test(*runs[name][:2], trainers[name]) for name in trainers}
failed = [name for name, result in noise_results.items() if result[1] < 0.0001]
claim(failed == ["B", "D", "E"], "B, D and E fail the noise test, and the others pass it.")

trainer_d = trainers["D"]
epsilon_of_d = dp.epsilon(
    noise_multiplier=0.7 * trainer_d.noise_multiplier_,
    sample_rate=trainer_d.sample_rate_,
    steps=trainer_d.steps_,
    delta=1e-5,
)
claim(
    abs(noise_results["D"][0] - 0.7) < 0.05 and round(epsilon_of_d, 1) == 6.8,
    "D adds about 70% of the reported noise, for which the accountant gives ε = 6.8.",
)

package_run = dp.canary_scores(trainer_d, random_state=rng)
claim(
    audit(package_run.included, package_run.scores) < 4 and dp.noise_test(package_run) < 0.0001,
    "In a new run by the course's library, D again passes the audit and fails the noise test.",
)

# %% [markdown]
# The two tests complement each other. The audit's bound is valid however the trainer works, but
# here it detected only large violations. The noise test is more sensitive, but it checks only the
# size of DP-SGD's noise, and gives no bound on ε.
#
# We planted no bug in A or F, but **neither test could prove that**. For example, a trainer that
# used the same random seed for every customer would pass both tests in our single run, although
# anyone who knew that seed could subtract the noise.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A one-run audit includes each canary independently with probability 1/2. Under ε-DP for adding
#   or removing a record, each guess is correct with probability at most
#   $e^\varepsilon/(1 + e^\varepsilon)$.
# - Too many correct guesses give a lower bound on ε with 95% confidence, if the number of guesses
#   was fixed in advance. That number also sets the bound's ceiling.
# - Our canaries are easy to detect because each has its own weights, and a gradient that stays
#   above the clipping norm throughout training.
# - The noise test compares the non-members' scores with the reported noise. Both tests can reveal a
#   bug, but passing them does not prove that a trainer is private.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import auditing_dp as exercises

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
# **Exercise 1. Plan an audit.** *Easy, about 10 minutes.*
#
# A trainer claims to be ε-DP for the given `epsilon`, with δ = 0. Return the smallest whole number
# of guesses with which a one-run audit refutes this claim if all the guesses are correct. The claim
# is refuted when its p-value is below 0.05. How many guesses would a claim of ε = 10 need?


# %%
def fewest_guesses(epsilon):
    ### BEGIN SOLUTION
    # The p-value beta ** r is below 0.05 when r > ln(0.05) / ln(beta). For ε = 10, r is 65,987.
    beta = expit(epsilon)
    return np.ceil(np.log(0.05) / np.log(beta))
    ### END SOLUTION


exercises.plan.check(fewest_guesses)

# %% [markdown]
# **Exercise 2. Try several numbers of guesses.** *Easy, about 10 minutes.*
#
# An auditor plans several *tries* on one training run, each with a different number of guesses, and
# wants to report the largest bound. That bound is a false alarm if any of the tries is one, and the
# probability of this is at most the sum of the tries' probabilities. She therefore divides the 5%
# equally among the tries, which is called the **Bonferroni correction**. With two tries, for
# example, she computes each bound with 97.5% confidence.
#
# The run had `n_canaries` canaries. Try `i` made `n_guesses[i]` guesses, of which `n_correct[i]`
# were correct. Return the largest bound after the correction, with δ = 0. You can compute one bound
# with `dp.epsilon_lower_bound(canaries=..., guesses=..., right=..., delta=0, confidence=...)`,
# where `right` is the number of correct guesses and `confidence` is a fraction such as 0.975.


# %%
def best_honest_bound(n_canaries, n_guesses, n_correct):
    ### BEGIN SOLUTION
    n_tries = len(n_guesses)
    confidence = 1 - 0.05 / n_tries
    bounds = []
    for guesses, right in zip(n_guesses, n_correct, strict=True):
        bound = dp.epsilon_lower_bound(
            canaries=n_canaries, guesses=guesses, right=right, delta=0, confidence=confidence
        )
        bounds.append(bound)
    return max(bounds)
    ### END SOLUTION


exercises.several_tries.check(best_honest_bound)

# %% [markdown]
# **Exercise 3. Build a black-box audit.** *Hard, about 40 minutes.*
#
# A vendor trains linear regression without an intercept by DP-SGD, and claims ε = 3 at
# $\delta = 10^{-5}$ for adding or removing a record. The model predicts $w \cdot x$, so a record
# with target $y$ has the gradient $(w \cdot x - y) x$, which is clipped to norm 1. Your access is
# **black-box**, which means that you see only predictions. You also cannot choose the learning
# rate, and it is large enough for the model to fit ordinary targets.
#
# Design canaries, guess their membership, and return a lower bound on ε. The check keeps the true
# membership secret, so you must use its two functions, each exactly once and in this order:
#
# 1. `train(X, y)` takes all your canaries. `X` has one row for each canary and `features` (1,000)
#    columns, and the vector `y` holds their targets, which may be any finite numbers. You choose
#    the number of canaries. The function includes each one independently with probability 1/2, and
#    trains on the members. It returns a function that takes an array of rows and predicts one
#    number for each row.
# 2. `proven(tries, confidence)` takes a list of one or more tries. A *try* is an array with one
#    entry for each canary: 1 for the guess "member", −1 for "non-member", and 0 for no guess. The
#    function counts the correct guesses, and returns a list with each try's lower bound on ε at the
#    given `confidence`.
#
# The check requires that:
#
# - **you return one of the bounds from `proven`, unchanged**, and not one that you compute
#   yourself;
# - all your tries together have 95% confidence, so that `len(tries) * (1 - confidence)` is at most
#   0.05;
# - the bound exceeds 3 in each of two audits of a trainer that adds about a fifth of the necessary
#   noise;
# - the median bound exceeds 0.2 in three audits of a correct trainer.
#
# Your function is not told which trainer it faces. If you need random numbers, take them from the
# NumPy generator `rng`.


# %%
def black_box_audit(train, features, proven, rng):
    ### BEGIN SOLUTION
    # Each canary has its own feature, so its prediction is its own weight.
    canaries = np.eye(features)
    # The model never gets near these targets, so the gradients stay large until the last step.
    targets = np.full(features, 1e6)
    predict = train(canaries, targets)
    scores = predict(canaries)
    lowest_first = np.argsort(scores)

    # Refuting a claim needs many guesses, but under the correct noise only a few are reliable.
    tries = []
    for each_side in [features // 20, features // 6, features // 3]:
        guesses = np.zeros(features)
        guesses[lowest_first[:each_side]] = -1
        guesses[lowest_first[-each_side:]] = 1
        tries.append(guesses)
    confidence = 1 - 0.05 / len(tries)
    bounds = proven(tries, confidence)
    return max(bounds)
    ### END SOLUTION


exercises.whole_audit.check(black_box_audit)

# %% [markdown]
# **To discuss.** A vendor's brochure says "independently audited: ε = 1.3". What is misleading
# about that statement? How could a dishonest vendor pass this lesson's audit on purpose?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### How the number of guesses affects the bound
#
# The next cells repeat the audit of the correct trainer, on the same scores, with 25 different
# numbers of guesses.

# %%
guess_counts = 2 * np.geomspace(3, m / 2, 25).astype(int)  # even numbers from 6 to about 4,000
bounds = []
for n_guesses in guess_counts:
    bounds.append(audit(is_member, scores, n_guesses))

# %%
plt.semilogx(guess_counts, bounds, "o-", color=palette.ATTACKER)
plt.title("Both very few and very many guesses give a weak bound (correct trainer)")
plt.xlabel("number of guesses r")
plt.ylabel("lower bound on ε")
plt.show()

# %% tags=["check"]
claim(
    max(bounds[0], bounds[-1]) < audit(is_member, scores) - 0.2,
    "The bounds at both ends of the curve are lower than the bound for 500 guesses.",
)

# %% [markdown]
# On the left, the low ceiling limits the bound. On the right, we also guess for scores that members
# and non-members reach about equally often, so the fraction of correct guesses falls. For this
# trainer, 100 guesses or fewer may give a higher bound than 500, but their ceiling is too low to
# refute ε = 4. The highest point of this curve is not a valid 95% bound, because it is the best of
# 25 tries without a correction.
#
# ### Proof of the theorem
#
# <details><summary><b>Why the binomial distribution is an upper limit</b></summary>
#
# Fix the trainer's output $o$, which also fixes the guesses. (If the auditor uses random numbers,
# fix those too.) We reveal the true membership of the $r$ guessed canaries one at a time, and
# consider the next canary.
#
# **Step 1: compare two neighbors.** For any fixed membership of all the other canaries, the
# training sets with and without this canary are neighbors. By ε-DP, the ratio of the probabilities
# of $o$ in these two cases lies between $e^{-\varepsilon}$ and $e^\varepsilon$.
#
# **Step 2: average over what is unknown.** The memberships that we have not yet revealed are
# independent of this canary's, so they have the same distribution in both cases. Averaging both
# probabilities over this distribution keeps their ratio within the same limits.
#
# **Step 3: apply Bayes' rule.** By independence, the canary's prior odds are still 1, whatever we
# have revealed. Its posterior odds are the prior odds multiplied by the ratio from Step 2, so they
# lie between $e^{-\varepsilon}$ and $e^\varepsilon$. Given $o$ and everything revealed so far,
# guess $i$ is therefore correct with some probability $\beta_i \le \beta$.
#
# **Step 4: compare with independent trials.** We can simulate this process with independent numbers
# $U_1, \dots, U_r$ that are uniform between 0 and 1, by calling guess $i$ correct if
# $U_i < \beta_i$. Every correct guess then also has $U_i < \beta$. Thus $V$ is at most the number
# of $U_i$ below $\beta$, and that number is binomial with $r$ trials and probability $\beta$.
#
# The resulting bound on $\Pr[V \ge v]$ holds for every $o$, so it also holds on average over $o$. ∎
#
# </details>
#
# The proof needs each canary to be included independently. If we included exactly half of them
# instead, the last canary's membership would follow from that of the others.
#
# ### The p-value when δ is positive
#
# Let $W$ be binomial with $r$ trials and probability $\beta$. For an (ε, δ)-DP trainer, we state
# without proof the bound that `dp.epsilon_lower_bound` uses as its p-value:
#
# $$\Pr[V \ge v] \le \Pr[W \ge v] + 2m\delta \max_{i = 1, \dots, v} \frac{\Pr[v - i \le W < v]}{i}.$$
#
# The first term is the p-value for δ = 0. The second term grows with the number of all canaries,
# including those without a guess. The next cell shows how it lowers the bound for 75 correct
# guesses out of 100, among 1,000 canaries.

# %% tags=["exact"]
for delta in (0, 1e-4):
    bound = dp.epsilon_lower_bound(canaries=1000, guesses=100, right=75, delta=delta)
    print(f"δ = {delta:6}: ε ≥ {bound:.3f}")

# %% [markdown]
# ### A problem for pencil and paper
#
# To make the canaries easier to detect, an auditor uses ten copies of each, and includes either all
# ten or none. Her audit of a correct trainer with ε = 1 and δ = 0 then reports ε ≥ 3. What has gone
# wrong?
#
# <details><summary><b>Solution</b></summary>
#
# The training sets with and without a canary now differ by ten records, so they are not neighbors.
# By the group privacy theorem of lesson 12, the ten copies are protected only with $10\varepsilon$.
# The audit has therefore shown that $10\varepsilon \ge 3$, or $\varepsilon \ge 0.3$, which does not
# contradict the claim. With a positive δ, the audit would also have to use the group's larger δ.
#
# </details>
#
# ### If you deploy DP-SGD
#
# - An accountant gives an upper bound on ε if the code is correct, and an audit gives a lower bound
#   with 95% confidence whatever the code does. If the lower bound exceeds the upper one, you have
#   found either a bug or a false alarm, so repeat the audit with a new random membership.
# - Add an audit and a noise test to your automated tests. For a `DPSGDClassifier`, the functions
#   `dp.canary_scores`, `dp.epsilon_lower_bound` and `dp.noise_test` do what this lesson did.
# - Look for a bug when private training is surprisingly accurate.
# - Read the code too, because a passed audit does not prove privacy.

# %% [markdown]
# ## Sources
#
# {{checked}} The formula for the p-value was checked against public implementations of the one-run
# audit.
#
# - Earlier audits ran a mechanism many times on two neighboring data sets. For simple mechanisms,
#   see Ding, Wang, Wang, Zhang and Kifer, *Detecting Violations of Differential Privacy*, CCS 2018.
#   For DP-SGD, see Jagielski and colleagues below, and Nasr, Song, Thakurta, Papernot and Carlini,
#   [Adversary Instantiation](https://arxiv.org/abs/2101.04535), S&P 2021.
# - Our canaries are ordinary inputs, which we designed to work on an unmodified trainer. The noise
#   test is not from the paper on one-run audits.
#
# **Read next**
#
# - Steinke, Nasr and Jagielski,
#   [Privacy Auditing with One (1) Training Run](https://arxiv.org/abs/2305.08846), NeurIPS 2023,
#   whose test this lesson uses. As you read, ask what their auditor may see and change, and how far
#   their lower bounds remain below the accountant's ε.
# - Jagielski, Ullman and Oprea,
#   [Auditing Differentially Private Machine Learning: How Private is Private SGD?](https://arxiv.org/abs/2006.07709),
#   NeurIPS 2020. As you read, ask how many training runs one lower bound needs, and how their
#   planted records deal with clipping.
#
# {{next}}
