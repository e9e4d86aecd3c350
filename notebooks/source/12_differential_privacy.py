# /// lesson
# part = "Differential privacy"
# question = "Which guarantee holds against every attack?"
# minutes = 130
# builds_on = ["09"]
# lecture_minutes = 80
# show = """
#   the threshold attack on a noisy count. Raise the threshold, and TPR/FPR stops at e. Then try
#   ε = 10.
# """
# misconception = """
#   that DP prevents anyone from learning about you. It limits only what your own record adds.
# """
# discussion = """
#   by group privacy, the family's five records together are protected only with ε = 5, which
#   allows a factor of about 150. The insurer can still learn that smoking causes cancer, because
#   this is a fact about the population, which it would also learn without that smoker's record.
# """
# ///

# %% [markdown] tags=["slide"]
# # 12 · Differential privacy
#
# A defense that stops today's attacks may fail against tomorrow's. A census office cannot accept
# that risk, because it can never take back what it has published. It needs a guarantee that also
# holds against **attacks that nobody has invented yet**.
#
# Differential privacy (DP) is such a guarantee. After this lesson you will be able to:
#
# - state its definition, and prove that Laplace noise satisfies it;
# - say what the privacy parameter ε means for an attack and for an attacker's belief;
# - calculate the second parameter, δ, for Gaussian noise;
# - work out the guarantee of several releases together, and recognize what it does not cover.
#
# *{{time}} There are two sittings of about an hour. We use the TPR, the FPR and the ROC curve from
# {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# We study counts instead of models, because everything about a count can be calculated by hand.
# The office holds one record for each person, and we follow one of these people, Maria.
#
# | The attacker | |
# |---|---|
# | **knows** | the office's algorithm, and possibly every record except Maria's, but not the random numbers that the office draws |
# | **can** | see everything that is published, and compute without limit |
# | **wants** | to learn anything about Maria's record, even whether it is in the data set |

# %% [markdown]
# ## Exact counts reveal individuals
#
# The office holds the Adult census data. It answers **queries** of the form "how many people in
# this group earn over \$50,000?", and we call those people high earners. As a precaution, it
# refuses any group of fewer than 1,000 people.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab import datasets, dp, lesson_seed

adult = datasets.load("adult")
people = adult.X  # a table with one row for each person
is_high_earner = adult.y  # 1 or 0 for each person


def count_high_earners(in_group):
    if in_group.sum() < 1000:
        raise ValueError("That group is too small.")
    return is_high_earner[in_group].sum()


# %% [markdown]
# The attacker knows that Maria is in the data set, and that nobody else has her age, occupation and
# country of birth. The office would refuse a query about Maria alone, so the attacker asks about
# two very large groups: everyone, and everyone who does not fit Maria's description.

# %% tags=["slide", "exact"]
everyone = np.ones(len(people), dtype=bool)
is_maria = people.eval("age == 30 and occupation == 'Tech-support' and native_country == 'Canada'")

count_with = count_high_earners(everyone)
count_without = count_high_earners(~is_maria)
print(f"high earners among everyone:         {count_with:,}")
print(f"high earners among everyone but her: {count_without:,}")

# %% tags=["check"]
from privlab import claim

claim(is_maria.sum() == 1, "Only Maria fits the description.")
claim(count_with - count_without == 1, "The counts differ by 1, so Maria is a high earner.")

# %% [markdown]
# This is a **differencing attack**. Forbidding this pair of queries would not help, because the
# attacker can obtain the same difference by adding and subtracting many other counts. The real
# problem is that an exact answer is determined by the data, so a change in one record can be
# detected with certainty. We will therefore make the answers random.
#
# ## Randomized response
#
# An early method of this kind was designed for surveys with embarrassing questions.

# %% [markdown] tags=["slide"]
# > **Definition (Randomized response).** Each person answers a yes-or-no question truthfully with
# > probability $p$, where $1/2 < p < 1$, and gives the opposite answer otherwise. Everyone makes
# > this random choice independently and in secret.
#
# > **Example.** Let $p = 0.75$. A high earner says "yes" with probability 0.75, and anyone else
# > does so with probability 0.25, so Maria's "yes" does not prove that she is a high earner.
# >
# > If a fraction $s$ of the people are high earners, the expected fraction of "yes" answers is
# > $0.75s + 0.25(1 - s) = 0.25 + 0.5s$. When 37% say "yes", the office therefore estimates
# > $s = (0.37 - 0.25)/0.5 = 0.24$.

# %% [markdown]
# How accurate is this estimate? Among $n$ people, the fraction of "yes" answers has a standard
# deviation of at most $0.5/\sqrt{n}$, like any average of $n$ independent values that are 0 or 1.
# The office divides this fraction by $p - (1 - p) = 2p - 1$, which was 0.5 in the example. The
# estimate therefore has a standard deviation of at most $0.5/((2p - 1)\sqrt{n})$.

# %% [markdown] tags=["subslide"]
# The next explorer simulates 500 surveys, each of a new random sample of people. Its left panel
# shows what one answer reveals, and its right panel shows the 500 estimates of $s$.
#
# **Predict.** Lower $p$ to 60%, so that one answer reveals less. Can the office still estimate $s$
# to within one or two percentage points, and how many people must it ask?

# %% tags=["subslide"]
from privlab.explorers import differential_privacy as explore

explore.coin_survey(is_high_earner.mean())

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It can, if it asks about 30,000 people. The standard deviation is then about
# $0.5/(0.2\sqrt{30000}) \approx 0.014$, or 1.4 percentage points, and the average error is a little
# smaller. A standard deviation of one point needs about 62,500 people. The left panel does not
# depend on the number of people: a "yes" is always just 1.5 times as likely from a high earner as
# from anyone else.
#
# {{reveal explorer.at(honesty=0.6, people=30_000)}}
#
# </details>

# %% [markdown]
# ## The definition of differential privacy
#
# Randomized response protects Maria because each answer has a similar probability whatever her
# secret is. Differential privacy requires this of any **mechanism**, which is a randomized
# algorithm $M$ that takes a data set $D$ and publishes an output $M(D)$. One run of a mechanism is
# called a **release**. To describe what a single record changes, we compare two data sets.

# %% [markdown] tags=["slide"]
# > **Definition (Neighboring data sets).** Two data sets $D$ and $D'$ are neighbors if one of them
# > is obtained from the other by adding one record.
#
# > **Definition (Differential privacy).** Let $\varepsilon \ge 0$. A mechanism $M$ is
# > **ε-differentially private**, or ε-DP, if for all neighbors $D$ and $D'$ and for every set $S$
# > of possible outputs,
# >
# > $$\Pr[M(D) \in S] \le e^{\varepsilon} \Pr[M(D') \in S].$$
# >
# > The data sets are fixed, and the probability is over the mechanism's random numbers.

# %% [markdown]
# A set of outputs is called an **event**. One example is "the published count exceeds 11,690", and
# another is the set of all outputs that would lead Maria's insurer to raise her price. Whichever
# event she fears, contributing her record makes it at most $e^\varepsilon$ times as likely. A
# smaller ε (epsilon) is thus a stronger guarantee, and at ε = 0 her record has no effect at all.
#
# The words "for all neighbors" matter in two ways. The inequality must hold for every data set that
# could exist, and not only for the office's real one. It must also hold with $D$ and $D'$
# exchanged, so Maria's record cannot make an event much *less* likely either.
#
# From now on, $D$ contains Maria's record and $D'$ does not. We write **$P$ for the distribution of
# the output with Maria**, and **$Q$ for its distribution without her**, so that the inequality
# reads $P(S) \le e^\varepsilon Q(S)$. For a single output $o$, we write $P(o)$ for its probability,
# or for its density if the outputs are continuous.
#
# Fortunately, we need not examine every event. If $P(o) \le e^\varepsilon Q(o)$ for each output,
# then summing or integrating both sides over the outputs in $S$ gives
# $P(S) \le e^\varepsilon Q(S)$. It is therefore enough to show that the ratio $P(o)/Q(o)$ always
# lies between $e^{-\varepsilon}$ and $e^\varepsilon$.
#
# Hiding the presence of a record also protects its contents. Replacing a record is the same as
# removing it and adding another, so it multiplies the probability of an event by at most
# $e^\varepsilon \cdot e^\varepsilon = e^{2\varepsilon}$. An ε-DP mechanism therefore protects the
# contents of a record with $2\varepsilon$ in place of ε.
#
# Some papers call two data sets neighbors if one record is *replaced* by another, so a value of ε
# has a meaning only together with its definition of neighbors. Randomized response is private in
# this second sense, because it hides what Maria's answer is, but not that she took part.

# %% [markdown] tags=["subslide"]
# > **Example (The ε of randomized response).** Let $p = 0.75$, and replace Maria's record as a high
# > earner by one with a low income. The other people's answers are unaffected, so their
# > probabilities cancel in the ratio, and only her answer matters.
# >
# > | Her answer | Probability as a high earner | Probability otherwise | Ratio |
# > |---|---|---|---|
# > | yes | 0.75 | 0.25 | 3 |
# > | no | 0.25 | 0.75 | 1/3 |
# >
# > Both ratios lie between $1/3$ and $3$, so $e^\varepsilon = 3$ and
# > $\varepsilon = \ln 3 \approx 1.10$. In general, $\varepsilon = \ln(p/(1 - p))$.

# %% [markdown]
# ## The Laplace mechanism
#
# Our office already holds the true records, so it can compute the exact answer $f(D)$ to a query
# $f$ and add noise once. The noise must be large enough to hide the effect of one record, and so we
# first measure how large that effect can be.

# %% [markdown] tags=["slide"]
# > **Definition (Sensitivity).** The sensitivity $\Delta$ of a query $f$ is the largest change in
# > its answer between any two neighboring data sets:
# >
# > $$\Delta = \max_{\text{neighbors } D, D'} |f(D) - f(D')|.$$
#
# > **Example.** A count has $\Delta = 1$, because one more record raises it by 0 or 1. A sum of
# > ages that are known to lie between 0 and 120 has $\Delta = 120$, even if nobody in the real data
# > set is that old.

# %% [markdown]
# We need noise whose density changes by a bounded factor when it is shifted by $\Delta$. The
# **Laplace distribution** with scale $b$ has this property. Its density is
# $\frac{1}{2b} e^{-|z|/b}$, which has a peak at $z = 0$ and falls exponentially on both sides. The
# expected absolute value of the noise is $b$, and its standard deviation is $\sqrt{2} b$.

# %% [markdown] tags=["subslide"]
# > **Theorem (Laplace mechanism).** Let the query $f$ have sensitivity $\Delta$. The mechanism that
# > publishes $f(D) + Z$, where $Z$ is Laplace noise of scale $b = \Delta/\varepsilon$, is ε-DP.

# %% [markdown]
# **Proof.** Take any neighbors $D$ and $D'$. On $D$, the mechanism outputs $o$ when the noise
# equals $o - f(D)$, and on $D'$ it does so when the noise equals $o - f(D')$. The two densities are
#
# $$P(o) = \frac{1}{2b} \exp\left(-\frac{|o - f(D)|}{b}\right), \qquad Q(o) = \frac{1}{2b} \exp\left(-\frac{|o - f(D')|}{b}\right).$$
#
# When we divide them, the factors $1/(2b)$ cancel and the exponents are subtracted:
#
# $$\frac{P(o)}{Q(o)} = \exp\left(\frac{|o - f(D')| - |o - f(D)|}{b}\right).$$
#
# The triangle inequality gives $|o - f(D')| \le |o - f(D)| + |f(D) - f(D')|$. The numerator in the
# exponent is therefore at most $|f(D) - f(D')|$, which is at most $\Delta$ by the definition of
# sensitivity. With $b = \Delta/\varepsilon$ we obtain
#
# $$\frac{P(o)}{Q(o)} \le e^{\Delta/b} = e^{\varepsilon}.$$
#
# We never used which data set contains Maria, so the same bound holds for $Q(o)/P(o)$. ∎
#
# Our first attacker wanted Maria's income. From now on, the attacker knows what her record says,
# and asks whether it is *present*. Maria is a high earner, which is the worst case for our count,
# because a low earner would leave the count unchanged.

# %% [markdown] tags=["subslide"]
# > **Example.** For the count of high earners at ε = 1, the scale is $b = 1/1 = 1$. To keep the
# > numbers small, we subtract 11,686 from every count, so that the true answer is 1 with Maria and
# > 0 without her.
# >
# > The output $o = 3$ needs a noise of 2 with Maria and of 3 without her. Its densities are
# > $P(3) = e^{-2}/2 \approx 0.068$ and $Q(3) = e^{-3}/2 \approx 0.025$, and their ratio is exactly
# > $e$. The output $o = 0.5$ is equally far from both true answers, so its ratio is 1.

# %% [markdown]
# The next cells draw both densities for this example, together with the upper bound
# $e^\varepsilon Q$. Notice that $P$ reaches the bound for all $o \ge 1$, but never exceeds it.

# %%
from scipy.stats import laplace

from privlab.explorers import palette, use_course_style

use_course_style()
outputs = np.linspace(-4, 6, 1001)
laplace_p = laplace.pdf(outputs, loc=1, scale=1)
laplace_q = laplace.pdf(outputs, loc=0, scale=1)

# %% tags=["subslide"]
plt.plot(outputs, laplace_p, color=palette.MEMBER, linewidth=4, label="P, with Maria")
plt.plot(outputs, laplace_q, "--", color=palette.NON_MEMBER, label="Q, without Maria")
plt.plot(outputs, np.e * laplace_q, ":", color=palette.FORBIDDEN, label="the bound e × Q")
plt.title("With Laplace noise at ε = 1, P never exceeds e × Q")
plt.xlabel("output o (published count − 11,686)")
plt.ylabel("density")
plt.legend()
plt.show()

# %% tags=["check"]
laplace_ratio = laplace_p / laplace_q
claim(
    np.allclose(laplace_ratio[outputs >= 1], np.e) and laplace_ratio.max() < np.e + 1e-9,
    "The ratio P/Q equals e for all outputs from 1 upward, and is never larger.",
)

# %% [markdown]
# In code, the mechanism takes two lines. The optional argument `times` repeats the release with
# independent noise, which we will use for simulations.

# %% tags=["subslide"]
rng = np.random.default_rng(lesson_seed())


def laplace_mechanism(answer, sensitivity, epsilon, times=None):
    scale = sensitivity / epsilon
    return answer + rng.laplace(scale=scale, size=times)


noisy_counts = laplace_mechanism(count_with, sensitivity=1, epsilon=1, times=5)
print("Five possible releases at ε = 1:", noisy_counts.round(1))

# %% [markdown]
# An error of about 1 hardly matters in a count of over 11,000, yet it is as large as Maria's whole
# contribution. The noise does not grow with the size of the data set, which is why DP suits
# statistics about many people.
#
# ## What ε means for an attack
#
# Consider a membership inference attack by someone who knows both $D$ and $D'$, but not which of
# them the office holds. The attacker sees one output, and must say either "member", meaning that it
# came from $D$, or "non-member". In statistics this is called a **hypothesis test**.
#
# Let $S$ be the set of outputs for which the attacker says "member". The true positive rate is the
# probability of saying so when Maria is present, $\text{TPR} = P(S)$, and the false positive rate
# is the probability of saying so when she is absent, $\text{FPR} = Q(S)$. The definition of DP
# bounds $P(S)$ by $e^\varepsilon Q(S)$. It also applies, with the data sets exchanged, to the
# outputs outside $S$, which have probability $1 - \text{FPR}$ under $Q$ and $1 - \text{TPR}$ under
# $P$. This gives two inequalities.

# %% [markdown] tags=["slide"]
# > **Theorem (Bound on every attack).** If a mechanism is ε-DP, then every attack that uses only
# > one release of it to distinguish two neighboring data sets satisfies
# >
# > $$\text{TPR} \le e^\varepsilon \cdot \text{FPR} \qquad \text{and} \qquad 1 - \text{FPR} \le e^\varepsilon (1 - \text{TPR}).$$
#
# > **Example.** At ε = 1, an attack with an FPR of 1% has a TPR of at most 2.72%. The baseline of
# > guessing at random, without looking at the output, has a TPR of 1% at that FPR.

# %% [markdown]
# We assumed nothing about how the attacker chose $S$, so the theorem also covers future attacks.
# However, the release must be the attacker's only evidence about which data set was used. We will
# treat several releases in the second sitting.
#
# Which attack is the best one, with the highest TPR at a given FPR? By the **Neyman–Pearson
# lemma**, which we use without proof, it says "member" for the outputs with the largest ratio
# $P(o)/Q(o)$. For our count, this ratio never decreases as $o$ grows, so it is best to say "member"
# whenever the output exceeds some threshold.

# %% [markdown] tags=["subslide"]
# The explorer runs `laplace_mechanism` 200,000 times with Maria and 200,000 times without her. On
# the left, beyond the threshold, the whole area under $P$ represents the TPR, and the area under
# $Q$ the FPR. On the right is the ROC curve of all thresholds, and the gray region is what the two
# inequalities rule out.
#
# **Predict.** At ε = 1, how does the ratio TPR/FPR change as you raise the threshold from 0.5 to 4?
# Afterwards, try ε = 0.1 and ε = 10.

# %% tags=["subslide"]
explore.two_worlds(laplace_mechanism, count=count_without)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The ratio rises to $e \approx 2.72$ at a threshold of 1 and then stays there, apart from sampling
# error, because $P(o) = e \cdot Q(o)$ for every $o \ge 1$. The ROC curve touches the gray region
# without entering it.
#
# At ε = 0.1, the attack is hardly better than guessing, and the count's error is about 10. At
# ε = 10, the gray region is too thin to see, and a threshold of 0.5 is almost always right.
#
# {{reveal explorer.at(threshold=2)}}
#
# </details>

# %% [markdown]
# **Try it in the notebook.** Halve `scale` in `laplace_mechanism`, and run that cell and the
# explorer again. The curve enters the gray region, which shows that the code is no longer ε-DP.
# Restore the scale before you continue. Such an experiment can refute a guarantee but cannot prove
# one, because it tries only one pair of neighbors, one kind of attack and a finite number of
# releases.
#
# ## What ε means for a belief
#
# Suppose that the same attacker believes, before the release, that Maria is in the data set with
# probability $\pi$. This is the attacker's **prior**, and the probability $\pi'$ after seeing the
# output $o$ is the **posterior**. By Bayes' rule, $\pi' = \pi P(o)/c$ and
# $1 - \pi' = (1 - \pi) Q(o)/c$, where $c$ is the overall probability of $o$. Dividing the first
# equation by the second removes $c$:
#
# $$\frac{\pi'}{1 - \pi'} = \frac{\pi}{1 - \pi} \cdot \frac{P(o)}{Q(o)} \le \frac{\pi}{1 - \pi} \cdot e^\varepsilon.$$
#
# The quantity $\pi/(1 - \pi)$ is called the **odds**, so an ε-DP release multiplies the attacker's
# odds by at most $e^\varepsilon$. For example, a prior of 50% means odds of 1. At ε = 1 the odds
# can rise to 2.72, which is a posterior of $2.72/(1 + 2.72) \approx 73\%$. The next cell repeats
# this calculation for other values.


# %% tags=["slide", "exact"]
def highest_posterior(prior, epsilon):
    prior_odds = prior / (1 - prior)
    posterior_odds = prior_odds * np.exp(epsilon)
    return posterior_odds / (1 + posterior_odds)


print("   ε   highest posterior from a prior of 1%   from a prior of 50%")
for epsilon in (0.1, 1, 3, 10):
    from_low_prior = highest_posterior(0.01, epsilon)
    from_even_prior = highest_posterior(0.5, epsilon)
    print(f"{epsilon:4} {from_low_prior:38.1%} {from_even_prior:21.1%}")

# %% [markdown]
# At ε = 0.1 the attacker's belief hardly moves, and at ε = 1 a weak suspicion remains weak. At
# ε = 10 the guarantee allows a suspicion of 1% to become almost certain, although a particular
# mechanism may reveal less than its guarantee allows.
#
# We assumed that the attacker already knows the other records. We state without proof that the
# bound also holds if those records are unknown but independent of Maria's record and of her
# presence. Without that independence, the bound can fail. If Maria's relatives take part only when
# she does, then an attacker can also learn about her from the effect of *their* records.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - Exact answers can reveal one person's record, even if they describe large groups.
# - A mechanism is ε-DP if adding or removing any one record changes the probability of every event
#   by a factor of at most $e^\varepsilon$.
# - The sensitivity $\Delta$ is the most that one record can change a query's answer, and Laplace
#   noise of scale $\Delta/\varepsilon$ makes that answer ε-DP.
# - Under ε-DP, every attack that uses only one release to distinguish two neighbors has
#   $\text{TPR} \le e^\varepsilon \cdot \text{FPR}$, and that release changes the odds between the
#   two by a factor of at most $e^\varepsilon$.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercises 1 and 2. If you close the
# notebook, run the cells above again when you return.
#
# ---
#
# ## Second sitting: the privacy loss
#
# Machine learning mostly uses Gaussian noise, because it gives smaller errors than Laplace noise
# when one record affects many released numbers. We will see that Gaussian noise is not ε-DP for any
# ε, and we will relax the definition so that it applies.
#
# Recall that $P$ and $Q$ are the distributions of the output with and without Maria. Every argument
# so far has depended on the ratio $P(o)/Q(o)$, so we give its logarithm a name.

# %% [markdown] tags=["slide"]
# > **Definition (Privacy loss).** The privacy loss of an output $o$ is
# >
# > $$L(o) = \ln \frac{P(o)}{Q(o)}.$$
# >
# > When $o$ is drawn from $P$, the value $L = L(o)$ is random too, and it is called the **privacy
# > loss random variable**.
#
# > **Example.** For our count with Laplace noise at ε = 1, the ratio from the proof gives
# > $L(o) = |o| - |o - 1|$. Thus $L(3) = 1$, $L(0.5) = 0$ and $L(-2) = -1$.

# %% [markdown]
# A positive loss is evidence that Maria is present, and a loss of 0 tells the attacker nothing. A
# negative loss is evidence that she is absent, although it can also occur when she is present. This
# quantity is unrelated to the loss function of a model.
#
# In these terms, ε-DP says that $L(o)$ lies between $-\varepsilon$ and $\varepsilon$ for every pair
# of neighbors, and for every output that *either* of them can produce. An output that only one of
# them can produce has a loss of $+\infty$ or $-\infty$.
#
# ## The Gaussian mechanism has an unbounded privacy loss

# %% [markdown] tags=["slide"]
# > **Definition (Gaussian mechanism).** For a query $f$ with sensitivity $\Delta$, the Gaussian
# > mechanism publishes $f(D) + Z$, where $Z$ is Gaussian noise with mean 0 and standard deviation
# > $\sigma\Delta$. The number $\sigma$ is called the **noise multiplier**.

# %% [markdown]
# In lessons 10 and 27, $\sigma$ is a standard deviation. In DP, it is the standard deviation
# *divided by the sensitivity*, so the two meanings agree only if $\Delta = 1$.
#
# Our count has $\Delta = 1$, and we again subtract 11,686, so that $P = \mathcal{N}(1, \sigma^2)$
# and $Q = \mathcal{N}(0, \sigma^2)$. The two densities have the same constant factor, which cancels
# in the ratio:
#
# $$L(o) = \ln \frac{\exp(-(o - 1)^2 / (2\sigma^2))}{\exp(-o^2 / (2\sigma^2))} = \frac{o^2 - (o - 1)^2}{2\sigma^2} = \frac{2o - 1}{2\sigma^2}.$$
#
# The privacy loss is therefore a straight line in $o$. The next cells compute it from the densities
# for $\sigma = 1$, and compare it with the loss of the Laplace mechanism.

# %%
from scipy.stats import norm

gaussian_p = norm.pdf(outputs, loc=1, scale=1)
gaussian_q = norm.pdf(outputs, loc=0, scale=1)
gaussian_loss = np.log(gaussian_p / gaussian_q)
laplace_loss = np.log(laplace_p / laplace_q)

# %% tags=["subslide"]
plt.axhspan(-1, 1, color=palette.DEFENSE, alpha=0.15, label="allowed by ε = 1")
plt.plot(outputs, laplace_loss, "--", color=palette.DEFENSE, label="Laplace noise, scale 1")
plt.plot(outputs, gaussian_loss, color=palette.VICTIM, label="Gaussian noise, σ = 1")
plt.title("The privacy loss is bounded for Laplace noise, but not for Gaussian noise")
plt.xlabel("output o (published count − 11,686)")
plt.ylabel("privacy loss L(o)")
plt.legend()
plt.show()

# %% tags=["check"]
claim(np.allclose(gaussian_loss, (2 * outputs - 1) / 2), "The Gaussian loss matches the formula.")
claim(np.abs(laplace_loss).max() < 1 + 1e-9, "The Laplace loss stays between −1 and 1.")

# %% [markdown]
# Solving $L(o) > \varepsilon$ for $o$ shows that the loss exceeds ε whenever
# $o > \sigma^2\varepsilon + 1/2$. Such outputs are possible however large we make $\sigma$ or ε, so
# the Gaussian mechanism is not ε-DP for any ε. With enough noise, however, they are extremely rare.
#
# ## Approximate differential privacy
#
# We want a definition that tolerates rare outputs with a large loss. It has a second parameter, δ
# (delta), which is added to the right-hand side.

# %% [markdown] tags=["slide"]
# > **Definition (Approximate differential privacy).** A mechanism $M$ is **(ε, δ)-DP** if for all
# > neighbors $D$ and $D'$ and for every set $S$ of possible outputs,
# >
# > $$\Pr[M(D) \in S] \le e^{\varepsilon} \Pr[M(D') \in S] + \delta.$$
# >
# > The case δ = 0 is ε-DP, which is also called **pure DP**.

# %% [markdown]
# The bound on attacks becomes $\text{TPR} \le e^\varepsilon \cdot \text{FPR} + \delta$. The bound
# on the attacker's odds no longer holds for every output, since some outputs have a loss above ε.
#
# Our problem is now to find the smallest δ that a mechanism needs at a given ε. For one pair of
# neighbors, taken in one order, the definition requires $\delta \ge P(S) - e^\varepsilon Q(S)$ for
# every event $S$. The smallest δ that works, which we call $\delta(\varepsilon)$, is therefore the
# largest value of this difference. We find it in three steps.
#
# **Step 1: write the difference as an integral.** The probability of an event is the integral of
# the density over that event (or a sum, if the outputs are discrete), so
#
# $$P(S) - e^\varepsilon Q(S) = \int_S \left(P(o) - e^\varepsilon Q(o)\right) do.$$
#
# **Step 2: choose the worst event.** Putting an output into $S$ increases this integral if
# $P(o) - e^\varepsilon Q(o)$ is positive, and decreases it if that term is negative. The integral
# is thus largest when $S$ contains exactly the outputs with $P(o) > e^\varepsilon Q(o)$.
#
# **Step 3: describe that event by the privacy loss.** Dividing by $Q(o)$ and taking the logarithm
# turns $P(o) > e^\varepsilon Q(o)$ into $L(o) > \varepsilon$. We write $P(L > \varepsilon)$ for the
# probability of this set of outputs with Maria, and $Q(L > \varepsilon)$ for the probability of the
# *same set* without her.

# %% [markdown] tags=["subslide"]
# > **Theorem (The smallest δ).** The smallest δ for which $P(S) \le e^\varepsilon Q(S) + \delta$
# > holds for every event $S$ is
# >
# > $$\delta(\varepsilon) = P(L > \varepsilon) - e^\varepsilon Q(L > \varepsilon).$$
# >
# > A mechanism is (ε, δ)-DP exactly when $\delta(\varepsilon) \le \delta$ for every pair of
# > neighbors, in both orders.

# %% [markdown]
# Papers call $\delta(\varepsilon)$ the **hockey-stick divergence** between $P$ and $Q$. For
# Gaussian noise we can evaluate it with $\Phi(z)$, the probability that a standard Gaussian
# variable is at most $z$, which you can look up in a table or compute with `norm.cdf`.

# %% [markdown] tags=["subslide"]
# > **Example (Gaussian noise with σ = 1, at ε = 1).** The loss is $L(o) = o - 0.5$, so it exceeds 1
# > when $o > 1.5$.
# >
# > With Maria, the output has mean 1, so the noise must exceed 0.5. This gives
# > $P(L > 1) = 1 - \Phi(0.5) = 0.3085$.
# >
# > Without her, the output has mean 0, so the noise must exceed 1.5. This gives
# > $Q(L > 1) = 1 - \Phi(1.5) = 0.0668$. Therefore
# >
# > $$\delta(1) = 0.3085 - 2.718 \times 0.0668 = 0.3085 - 0.1816 \approx 0.127.$$

# %% [markdown]
# Exchanging $P$ and $Q$ gives the same number, because the two Gaussians are mirror images of each
# other. For any other query or pair of neighbors, we subtract $f(D')$ from the output and divide by
# $\Delta$. This does not change the ratio of the densities, and it leaves two Gaussians with
# standard deviation $\sigma$ whose means are at most 1 apart. We use without proof that means which
# are less than 1 apart need a smaller δ. The Gaussian mechanism with $\sigma = 1$ is therefore
# (1, 0.127)-DP, whatever the sensitivity is.
#
# The integral in Step 1 is the area between two curves, so we can draw it. For Laplace noise, $P$
# never rose above $e^\varepsilon Q$. For Gaussian noise it does, and δ is the area by which it
# does.

# %% tags=["subslide"]
bound = np.e * gaussian_q
in_tail = outputs >= 1.5  # the outputs whose loss exceeds 1
plt.plot(outputs, gaussian_p, color=palette.MEMBER, label="P, with Maria")
plt.plot(outputs, bound, ":", color=palette.FORBIDDEN, label="the bound e × Q")
plt.fill_between(outputs, bound, gaussian_p, in_tail, color=palette.ATTACKER, label="δ = 0.127")
plt.fill_between(outputs, 0, bound, in_tail, color="lightgray", label="e × Q(L > 1) = 0.182")
plt.title("δ is the area where P exceeds e × Q (Gaussian noise, σ = 1, ε = 1)")
plt.axis([-1, 4.5, 0, 0.6])  # show the right tail in detail
plt.xlabel("output o (published count − 11,686)")
plt.ylabel("density")
plt.legend()
plt.show()

# %% [markdown]
# The two shaded areas together make up $P(L > 1) \approx 0.309$. The factor $e^\varepsilon$ already
# allows the gray part, so δ has to cover only the orange part. In particular, **δ is in general not
# the probability that the loss exceeds ε**. That probability is at least $\delta(\varepsilon)$, and
# for Gaussian noise it is always larger.
#
# Lesson 15 will need a second form of the theorem, which uses only the distribution of $L$. The
# definition of the loss gives $Q(o) = P(o) e^{-L(o)}$, so the term inside the integral is
#
# $$P(o) - e^\varepsilon Q(o) = P(o) \left(1 - e^{\varepsilon - L(o)}\right).$$
#
# Step 2 keeps this term where it is positive and replaces it by 0 elsewhere. An integral that is
# weighted by $P(o)$ is an expectation over outputs drawn from $P$, which gives the following
# result.

# %% [markdown] tags=["subslide"]
# > **Theorem (δ as an expectation).** With the output drawn from $P$,
# >
# > $$\delta(\varepsilon) = \mathbb{E}\left[\max\left(0, 1 - e^{\varepsilon - L}\right)\right].$$
#
# > **Example.** At ε = 1, an output with a loss of at most 1 counts as 0 in this expectation. A
# > loss of 1.1 counts as $1 - e^{-0.1} \approx 0.10$, and a loss of 5 counts as
# > $1 - e^{-4} \approx 0.98$.

# %% [markdown]
# The next cell computes δ for $\sigma = 1$ and ε = 1 in both ways, estimating the expectation from
# a million simulated outputs. Both results should be close to the 0.127 that we found by hand.

# %%
tail_with = 1 - norm.cdf(0.5)
tail_without = 1 - norm.cdf(1.5)
delta_from_tails = tail_with - np.e * tail_without

sampled_outputs = rng.normal(loc=1, scale=1, size=1_000_000)  # drawn from P
sampled_losses = sampled_outputs - 0.5
delta_from_samples = np.maximum(0, 1 - np.exp(1 - sampled_losses)).mean()

print(f"from the two tail probabilities: {delta_from_tails:.4f}")
print(f"from the expectation:            {delta_from_samples:.4f}")

# %% tags=["check"]
shaded_area = np.trapezoid(np.maximum(0, gaussian_p - bound), outputs)
package_delta = dp.gaussian_delta(noise_multiplier=1, epsilon=1)
claim(
    np.allclose(
        [delta_from_tails, delta_from_samples, shaded_area, package_delta], 0.127, atol=2e-3
    ),
    "Both formulas, the orange area and the course's library agree that δ is about 0.127.",
)

# %% [markdown]
# ### How small must δ be?
#
# Consider a mechanism that publishes each record in full, independently with probability δ. Unless
# it selects Maria's record, it behaves exactly as it would without her. If $R$ is the distribution
# of the output when it does select her record, then
#
# $$P(S) = (1 - \delta) Q(S) + \delta R(S) = Q(S) + \delta \left(R(S) - Q(S)\right).$$
#
# Two probabilities differ by at most 1, so $P(S)$ and $Q(S)$ differ by at most δ, and the mechanism
# is (0, δ)-DP. In this extreme case δ does equal $P(L > 0)$, because an output that contains
# Maria's record is impossible without her, so that $Q(L > 0) = 0$.
#
# Yet among $n$ people, this mechanism exposes $n\delta$ on average. We therefore need δ to be far
# below $1/n$, and 0.127 is much too large. A common choice in papers is $10^{-5}$, which suits only
# data sets with far fewer than 100,000 people. We use it in our examples because it is so common,
# but our office holds 48,842 records and should choose a much smaller δ, such as $10^{-7}$.
#
# To see how more noise reduces δ, we need the distribution of the loss $L = (2o - 1)/(2\sigma^2)$.
# With Maria, the output is $o = 1 + Z$, so $L = 1/(2\sigma^2) + Z/\sigma^2$. Since the noise $Z$
# has standard deviation $\sigma$, the loss is Gaussian with mean $1/(2\sigma^2)$ and standard
# deviation $1/\sigma$.

# %% [markdown] tags=["slide"]
# The next explorer's left panel shows the density of $L$. The orange part covers the fraction
# $\max(0, 1 - e^{\varepsilon - L})$ of its height, so δ is the orange share of the whole area under
# the curve. The right panel traces δ and $P(L > \varepsilon)$ at ε = 1 as you add noise.
#
# **Predict.** We found δ = 0.127 at $\sigma = 1$. If you double $\sigma$, does δ fall by a factor
# of about 2, 4 or 20? Afterwards, find the $\sigma$ that brings δ down to $10^{-5}$.

# %% tags=["subslide"]
explore.gaussian_tail()

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Doubling $\sigma$ gives δ ≈ 0.007, a factor of about 20. More noise concentrates $L$ near 0, and a
# Gaussian tail falls very quickly, although it never reaches 0. The first setting with δ below
# $10^{-5}$ is $\sigma = 3.75$. The shaded areas are then too small to see, but the right panel
# shows that $P(L > \varepsilon)$ is about 16 times as large as δ.
#
# {{reveal explorer.at(sigma=3.75)}}
#
# </details>

# %% [markdown]
# The function `dp.gaussian_noise` searches for the smallest sufficient noise multiplier, which is
# $\sigma = 3.73$ in this case. With it we can write the Gaussian mechanism for any ε and δ.


# %%
def gaussian_mechanism(answer, sensitivity, epsilon, delta, times=None):
    sigma = dp.gaussian_noise(epsilon=epsilon, delta=delta)
    return answer + rng.normal(scale=sigma * sensitivity, size=times)


noisy_counts = gaussian_mechanism(count_with, sensitivity=1, epsilon=1, delta=1e-5, times=5)
print("Five possible releases at ε = 1 and δ = 0.00001:", noisy_counts.round(1))

# %% [markdown]
# For a single count, this is more noise than the Laplace mechanism needs. The advantage appears
# when the query returns a vector and one record can change many of its coordinates, as in a
# gradient. Each coordinate then receives independent noise of standard deviation $\sigma\Delta$,
# with the same $\sigma$ as before, where $\Delta$ is the **ℓ2 sensitivity**: the largest Euclidean
# distance between $f(D)$ and $f(D')$ for any neighbors. "Going further" explains why this works,
# and how much noise it can save.
#
# ## Composition, post-processing and group privacy
#
# So far the office has published a single number. Three theorems let us build larger systems from
# such releases, and we motivate the first with an attack. The attacker asks for the same count 400
# times, receives independent noise at ε = 1 each time, and averages the answers.

# %%
n_answers = np.arange(1, 401)
answers_with = laplace_mechanism(count_with, sensitivity=1, epsilon=1, times=400)
answers_without = laplace_mechanism(count_without, sensitivity=1, epsilon=1, times=400)

# Entry i is the average of the first i + 1 answers.
average_with = np.cumsum(answers_with - count_without) / n_answers
average_without = np.cumsum(answers_without - count_without) / n_answers

# %% tags=["slide"]
plt.plot(n_answers, average_with, color=palette.MEMBER, label="with Maria")
plt.plot(n_answers, average_without, "--", color=palette.NON_MEMBER, label="without Maria")
plt.axhline(0.5, color=palette.ATTACKER, linewidth=1, label="attacker's threshold")
plt.title("Averaging repeated answers reveals whether Maria is present")
plt.xlabel("number of answers")
plt.ylabel("average answer − 11,686")
plt.legend()
plt.show()

# %% tags=["check"]
trials_with = laplace_mechanism(1, 1, epsilon=1, times=(1000, 400)).mean(axis=1)
trials_without = laplace_mechanism(0, 1, epsilon=1, times=(1000, 400)).mean(axis=1)
claim(
    np.mean(trials_with > 0.5) > 0.99 and np.mean(trials_without > 0.5) < 0.01,
    "With 400 answers, this attack has a TPR above 99% and an FPR below 1%.",
)

# %% [markdown]
# Each answer is 1-DP, but the 400 answers together are not. To see what they do satisfy, consider
# two releases $o_1$ and $o_2$. Their joint probability is $P(o_1) P(o_2 \mid o_1)$ with Maria and
# $Q(o_1) Q(o_2 \mid o_1)$ without her, and the logarithm turns the product into a sum:
#
# $$L(o_1, o_2) = \ln \frac{P(o_1)}{Q(o_1)} + \ln \frac{P(o_2 \mid o_1)}{Q(o_2 \mid o_1)}.$$
#
# In words, **privacy losses add up**. If the first release is $\varepsilon_1$-DP, the first term
# lies between $-\varepsilon_1$ and $\varepsilon_1$. Once $o_1$ is fixed, the second release is an
# ordinary $\varepsilon_2$-DP mechanism with fresh noise, so the second term lies between
# $-\varepsilon_2$ and $\varepsilon_2$, whatever $o_1$ was. The absolute value of the total is
# therefore at most $\varepsilon_1 + \varepsilon_2$. Repeating this argument proves the next theorem
# for pure DP, and we use the version with δ without proof.

# %% [markdown] tags=["subslide"]
# > **Theorem (Basic composition).** Suppose that $T$ mechanisms run on the same data set, each with
# > fresh random numbers, and that mechanism $t$ is $(\varepsilon_t, \delta_t)$-DP for parameters
# > that are fixed in advance. Then all their outputs together are (ε, δ)-DP with
# >
# > $$\varepsilon = \varepsilon_1 + \dots + \varepsilon_T, \qquad \delta = \delta_1 + \dots + \delta_T.$$
# >
# > This holds even if each mechanism is chosen after seeing the earlier outputs, which is called
# > **adaptive** composition.

# %% [markdown]
# The 400 answers are thus only guaranteed to be 400-DP, which rules out practically nothing. For
# this reason the office fixes a total ε, its **privacy budget**, and stops answering when the
# budget is spent. With a budget of 1, for example, it can publish ten counts at ε = 0.1 each, using
# Laplace noise of scale 10. Computing with what has already been published, however, spends no
# budget.

# %% [markdown] tags=["subslide"]
# > **Theorem (Post-processing).** If $M$ is (ε, δ)-DP, and $g$ is any function that has no other
# > access to the data, then $g(M(D))$ is (ε, δ)-DP too. The function $g$ may use random numbers
# > of its own.
#
# > **Example.** The office may round a noisy count, or replace a negative one by 0. It may not
# > compare the noisy count with the true one and draw new noise when the error is large, because
# > that uses the data again.

# %% [markdown]
# The reason is that "$g(M(D))$ lies in $S$" is itself an event about $M(D)$, namely that $M(D)$ is
# one of the outputs that $g$ maps into $S$, and the definition covers every event. A randomized $g$
# needs one more step, which is in "Going further".
#
# If we ask only about Maria's guarantee, then $g$ may also use anything that is the same for $D$
# and $D'$, such as a leaked copy of the other records. It is then still the same function in both
# cases, so the argument applies to this pair of neighbors.
#
# The last theorem concerns data sets that differ by several records. We can get from one to the
# other by adding or removing one record at a time, and each of these steps multiplies the
# probability of an event by at most $e^\varepsilon$.

# %% [markdown] tags=["subslide"]
# > **Theorem (Group privacy).** If $M$ is ε-DP, and $D'$ is obtained from $D$ by adding or removing
# > $k$ records, then for every event $S$,
# >
# > $$\Pr[M(D) \in S] \le e^{k\varepsilon} \Pr[M(D') \in S].$$
#
# > **Example.** If a hospital stores one record for each visit and uses ε = 0.5, then a patient
# > with six visits is protected only with ε = 3.

# %% [markdown]
# For approximate DP, δ grows with $k$ as well. To give every person the same guarantee, which is
# called **user-level** DP, neighbors must differ by all the records of one person.
#
# ## Limits of the guarantee
#
# **The sensitivity must be a true worst case.** Suppose that the office publishes the sum of
# everyone's capital gains, which are profits from investments. It makes the mistake of using a
# typical gain, \$1,000, as the sensitivity. The next cell releases this sum at a claimed ε of 1,
# with and without one of the people who have the largest gain.

# %% tags=["slide"]
gains = people["capital_gain"].to_numpy()
sum_with = gains.sum()
sum_without = sum_with - gains.max()

releases_with = laplace_mechanism(sum_with, sensitivity=1000, epsilon=1, times=1000)
releases_without = laplace_mechanism(sum_without, sensitivity=1000, epsilon=1, times=1000)
print(f"largest gain: {gains.max():,}")
print(f"releases with it:    {releases_with.min():,.0f} to {releases_with.max():,.0f}")
print(f"releases without it: {releases_without.min():,.0f} to {releases_without.max():,.0f}")

# %% tags=["check"]
claim(releases_with.min() > releases_without.max(), "The two ranges do not overlap.")

# %% [markdown]
# An attacker who knows the other records can detect this person from one release, because the gain
# is about 100 times the noise scale, so that the privacy loss reaches about 100. The office may not
# use the largest gain in the data as $\Delta$ either. Adding one person with a larger gain would
# then change the noise scale, and the size of the noise could reveal that person.
#
# The remedy is **clipping**. The office chooses a limit $C$ without looking at the data, and moves
# every value into the range from 0 to $C$ before summing, as in `np.clip(gains, 0, C).sum()`. This
# sum has sensitivity $C$. A small $C$ needs little noise but makes the sum too low on average,
# which is called **bias**, whereas a large $C$ has less bias and needs more noise.
#
# **DP does not hide facts about the population.** If a private study finds that people in Maria's
# occupation earn a lot, an attacker can guess her income better than before. The study would have
# found almost the same without her record, and DP limits only what her own record adds.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - The privacy loss of an output is $L(o) = \ln(P(o)/Q(o))$. Pure DP means that
#   $|L(o)| \le \varepsilon$ for all neighbors and all outputs.
# - The Gaussian mechanism adds noise of standard deviation $\sigma\Delta$. Its loss is unbounded,
#   so it satisfies only approximate DP, and δ should be far below $1/n$ for $n$ people.
# - $\delta(\varepsilon) = P(L > \varepsilon) - e^\varepsilon Q(L > \varepsilon)$ is the area where
#   $P$ exceeds $e^\varepsilon Q$. A mechanism's δ must cover it for all neighbors, in both orders.
# - By basic composition, the ε and δ of several releases add up, whereas post-processing costs
#   nothing. Under ε-DP, a group of $k$ records is protected with $k\varepsilon$.
# - The sensitivity must hold for every possible data set, which clipping can ensure.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import differential_privacy as exercises

exercises.questions.ask(1)

# %% tags=["subslide"]
exercises.questions.ask(2)

# %% tags=["subslide"]
exercises.questions.ask(3)

# %% tags=["subslide"]
exercises.questions.ask(4)

# %% tags=["subslide"]
exercises.questions.ask(5)

# %% [markdown]
# ## Exercises
#
# {{help}}

# %% [markdown]
# **Exercise 1. Estimate from randomized responses.** *Easy, about 5 minutes.*
#
# In a survey, each person answered truthfully with probability `honesty`, which is above 1/2, and
# gave the opposite answer otherwise. A fraction `said_yes` of the answers is "yes". Return the
# unbiased estimate of the fraction whose true answer is "yes", that is, the estimate whose
# expectation is correct. Return it unchanged even if it is negative.


# %%
def true_share(said_yes, honesty):
    ### BEGIN SOLUTION
    # Solve said_yes = share × honesty + (1 − share) × (1 − honesty) for the share.
    return (said_yes - (1 - honesty)) / (2 * honesty - 1)
    ### END SOLUTION


exercises.undo.check(true_share)

# %% [markdown]
# **Exercise 2. Find the smallest ε.** *Easy, about 10 minutes.*
#
# A mechanism has a few possible outputs. The arrays `chances_with` and `chances_without` hold their
# probabilities on two neighboring data sets, and no entry is 0. Return the smallest ε for which the
# inequality of ε-DP holds for this pair of data sets, in both orders.


# %%
def smallest_epsilon(chances_with, chances_without):
    ### BEGIN SOLUTION
    # It is enough to check single outputs. Exchanging the data sets changes only the sign.
    losses = np.log(chances_with / chances_without)
    return np.abs(losses).max()
    ### END SOLUTION


exercises.find.check(smallest_epsilon)

# %% [markdown]
# **Exercise 3. Find the smallest δ.** *Medium, about 10 minutes.*
#
# A mechanism has a few possible outputs. The arrays `p` and `q` hold their probabilities on two
# neighboring data sets. Return the smallest δ for which the inequality of (ε, δ)-DP holds at the
# given `epsilon`, for every event and for both orders of these two data sets.


# %%
def smallest_delta(p, q, epsilon):
    ### BEGIN SOLUTION
    # The worst event contains every output whose probability exceeds its bound.
    delta_p_over_q = np.maximum(0, p - np.exp(epsilon) * q).sum()
    delta_q_over_p = np.maximum(0, q - np.exp(epsilon) * p).sum()
    return max(delta_p_over_q, delta_q_over_p)
    ### END SOLUTION


exercises.find_delta.check(smallest_delta)

# %% [markdown]
# **Exercise 4. Plan several releases.** *Medium, about 10 minutes.*
#
# An office will publish a sum `releases` times, each time with fresh Laplace noise of the same
# scale, within a total privacy budget of `epsilon`. Each person's value is clipped to lie between
# `low` and `high`, where `low` may be negative. Neighboring data sets differ by adding or removing
# one person. Return the smallest noise scale that basic composition allows.


# %%
def noise_scale(low, high, releases, epsilon):
    ### BEGIN SOLUTION
    # Adding a person changes the sum by that person's value, which may be negative.
    sensitivity = max(abs(low), abs(high))
    epsilon_per_release = epsilon / releases
    return sensitivity / epsilon_per_release
    ### END SOLUTION


exercises.plan.check(noise_scale)

# %% [markdown]
# **Exercise 5. Read a private histogram.** *Medium, about 10 minutes.*
#
# The Laplace mechanism also works for an array of answers, each with independent noise. Its
# $\Delta$ is then the **ℓ1 sensitivity**, the largest possible sum of the absolute changes in all
# the entries. A histogram with bins that are fixed in advance has $\Delta = 1$, because one more
# record changes only one count, by 1. Noise of scale $1/\varepsilon$ on every count therefore makes
# the whole histogram ε-DP.
#
# Empty bins receive noise too, but Laplace noise exceeds 15 times its scale only with probability
# $e^{-15}/2$, which is less than one in a million. We therefore call a bin *occupied* if its noisy
# count exceeds 15 times the scale.
#
# The array `noisy_counts` is such a histogram, released with `epsilon`. As in
# `counts, edges = np.histogram(values, edges)`, bin `i` reaches from `edges[i]` to `edges[i + 1]`.
# The bins need not be equally wide: for example, `edges` could be `[0, 1, 2, 4, 8, 16]`. Return the
# upper edge of the last occupied bin. You may assume that at least one bin is occupied.


# %%
def last_occupied_edge(noisy_counts, edges, epsilon):
    ### BEGIN SOLUTION
    scale = 1 / epsilon
    is_occupied = noisy_counts > 15 * scale
    upper_edges = edges[1:]
    return upper_edges[is_occupied].max()
    ### END SOLUTION


exercises.read_histogram.check(last_occupied_edge)

# %% [markdown]
# **Exercise 6. Build a private mean.** *Hard, about 40 minutes.*
#
# Return an estimate of the mean of the array `values`, as one number, with a total privacy budget
# of `epsilon`. Neighboring data sets differ by adding or removing one value at any position, so the
# number of values is secret too, and it may be 0. For 4,000 values at ε = 2, your median error must
# be below 3% of the true mean.
#
# The only public fact is that every value lies between 0 and `most`. This bound is a billion,
# whereas the values may be near 30 or near 30,000, so clipping at `most` would need far too much
# noise. You must first find a better clipping limit, and do so privately.
#
# The function `release(answer, sensitivity, epsilon)` is the Laplace mechanism, and it must be your
# only source of randomness. Its `answer` may be an array, in which case each entry receives
# independent noise and `sensitivity` must be the ℓ1 sensitivity. The check runs your function on
# small and large data sets, and requires that:
#
# - each `sensitivity` is positive and holds for every pair of neighbors;
# - each release has a positive ε, and all the releases together stay within the budget;
# - the data is used only to compute an `answer`. Your result, each sensitivity, each ε and the
#   choice of which releases to make may depend on the data only through what `release` has
#   returned.
#
# For pure DP, composition also holds when an ε is chosen after seeing earlier outputs, provided
# that the total can never exceed the budget. You may use this fact without proof.


# %%
def private_mean(values, most, epsilon, release):
    ### BEGIN SOLUTION
    epsilon_each = epsilon / 3  # there are three releases

    # Find a clipping limit from a histogram whose bins end at 1, 2, 4, 8 and so on.
    n_doublings = np.ceil(np.log2(most))
    upper_edges = 2.0 ** np.arange(n_doublings + 1)
    edges = np.append(0, upper_edges)
    counts, _ = np.histogram(values, edges)
    noisy_counts = release(counts, 1, epsilon_each)
    is_occupied = noisy_counts > 15 / epsilon_each
    # Doubling the last edge leaves room for a few larger values. `initial` covers no bin at all.
    limit = 2 * upper_edges[is_occupied].max(initial=1)

    clipped_sum = np.clip(values, 0, limit).sum()
    noisy_sum = release(clipped_sum, limit, epsilon_each)
    noisy_size = release(len(values), 1, epsilon_each)

    # The rest is post-processing.
    mean = noisy_sum / max(noisy_size, 1)
    return np.clip(mean, 0, limit)
    ### END SOLUTION


exercises.private_mean.check(private_mean)

# %% [markdown]
# Once your function passes, the next cell runs it five times on the capital gains, at each of two
# budgets. It prints the true mean for comparison, which a real office could not publish. Can you
# explain the error at the smaller ε?


# %%
def release(answer, sensitivity, epsilon):
    return laplace_mechanism(answer, sensitivity, epsilon, times=np.shape(answer))


if exercises.private_mean.passed:
    print(f"true mean: {gains.mean():.0f}")
    for budget in (1, 0.02):
        estimates = [private_mean(gains, 1e9, budget, release) for _ in range(5)]
        print(f"estimates at ε = {budget}: {np.round(estimates)}")

# %% [markdown]
# <details><summary><b>What to expect</b></summary>
#
# At ε = 1 the worked solution is typically within a few percent, but at ε = 0.02 it is far too low.
# Nine people in ten have no gain at all, and the bins of the others are too small to count as
# occupied under so much noise. The limit therefore comes out tiny, and their gains are clipped
# away. This error is bias, so averaging several runs would not remove it. DP works well for
# statistics that depend on many people, and badly for those that depend on a few.
#
# </details>

# %% [markdown]
# **To discuss.** A family of five is in a medical data set, and all five share an inherited
# disease. What does ε = 1 guarantee about *that* secret? Does it prevent an insurer from learning
# that smoking causes cancer, and then charging more to a smoker who is in the data set?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Attacking the Gaussian mechanism
#
# Against Laplace noise at ε = 1, the ratio TPR/FPR reached $e$ at a threshold of 1. The next cell
# calculates the same attack's rates against Gaussian noise at ε = 1 and $\delta = 10^{-5}$. It uses
# `norm.sf`, which is the probability that a Gaussian variable exceeds a threshold.

# %% tags=["exact"]
sigma = dp.gaussian_noise(epsilon=1, delta=1e-5)
for threshold in (1, 4, 10, 16):
    tpr = norm.sf(threshold, loc=1, scale=sigma)
    fpr = norm.sf(threshold, loc=0, scale=sigma)
    print(f"threshold {threshold:2}:   TPR {tpr:.6f}   FPR {fpr:.6f}   ratio {tpr / fpr:.2f}")

# %% tags=["check"]
claim(
    np.e * fpr < tpr <= np.e * fpr + 1e-5,
    "At a threshold of 16, the TPR exceeds e × FPR, but by less than δ.",
)

# %% [markdown]
# At ordinary thresholds the ratio is far below $e$, because the noise was chosen to control the
# rare, extreme outputs. The ratio does exceed $e$ eventually, but only for events so rare that δ
# covers the excess. For a single count, the price is an average error three times that of Laplace
# noise.
#
# ### A formula for the Gaussian mechanism
#
# Our worked example extends to any $\sigma$ and ε. The loss exceeds ε when
# $o > \sigma^2\varepsilon + 1/2$. Under $P$ the output has mean 1, so this requires a noise of more
# than $\sigma\varepsilon - 1/(2\sigma)$ standard deviations, and under $Q$ it requires more than
# $\sigma\varepsilon + 1/(2\sigma)$. Since $1 - \Phi(z) = \Phi(-z)$, we obtain
#
# $$\delta(\varepsilon) = \Phi\left(\frac{1}{2\sigma} - \sigma\varepsilon\right) - e^\varepsilon \Phi\left(-\frac{1}{2\sigma} - \sigma\varepsilon\right).$$
#
# Choosing $\sigma$ by this exact formula, as `dp.gaussian_noise` does, is Balle and Wang's
# **analytic Gaussian mechanism**. Many textbooks give the classical formula
# $\sigma = \sqrt{2\ln(1.25/\delta)}/\varepsilon$ instead, which is proved only for ε below 1. The
# next cell compares the two at $\delta = 10^{-5}$.

# %% tags=["exact"]
for epsilon in (0.5, 20):
    classical_sigma = np.sqrt(2 * np.log(1.25 / 1e-5)) / epsilon
    exact_sigma = dp.gaussian_noise(epsilon=epsilon, delta=1e-5)
    print(f"ε = {epsilon:3}: classical σ = {classical_sigma:.2f}, exact σ = {exact_sigma:.2f}")

# %% tags=["check"]
classical_factor = np.sqrt(2 * np.log(1.25 / 1e-5))
claim(
    classical_factor / 0.5 > dp.gaussian_noise(epsilon=0.5, delta=1e-5),
    "At ε = 0.5, the classical formula adds more noise than necessary.",
)
claim(
    dp.gaussian_delta(noise_multiplier=classical_factor / 20, epsilon=20) > 1e-5,
    "At ε = 20, it adds too little noise, and the guarantee is violated.",
)

# %% [markdown]
# ### Queries that return a vector
#
# With independent Laplace noise on each coordinate, the density of the output is the product of the
# coordinates' densities, so their privacy losses add up. By the proof in the first sitting,
# coordinate $i$ contributes at most $|f_i(D) - f_i(D')|/b$. The total is thus at most $\Delta/b$ if
# $\Delta$ is the ℓ1 sensitivity, which bounds the sum of these absolute changes.
#
# Independent Gaussian noise of equal size on each coordinate keeps its distribution when we rotate
# the axes. We may therefore choose the first axis to point from $f(D')$ to $f(D)$. All other
# coordinates then have the same distribution under $P$ and $Q$, and cancel in the ratio. What
# remains is our one-dimensional problem, in which the two means differ by at most the ℓ2
# sensitivity.
#
# For example, if one person can change each of 10,000 counts by 1, the ℓ1 sensitivity is 10,000,
# but the ℓ2 sensitivity is only $\sqrt{10000} = 100$. At ε = 1, Laplace noise then has a standard
# deviation of about 14,000, whereas Gaussian noise with $\delta = 10^{-5}$ needs only 373.
#
# ### Two remaining proofs
#
# <details><summary><b>Post-processing by a randomized function</b></summary>
#
# Write the function as $g(o, r)$, where $r$ stands for its random numbers, which are independent of
# the data and of the mechanism's noise. For each fixed $r$, the function is deterministic, so
#
# $$\Pr[g(M(D), r) \in S] \le e^\varepsilon \Pr[g(M(D'), r) \in S] + \delta.$$
#
# Since $r$ has the same distribution for both data sets, taking the expectation over $r$ on both
# sides gives the inequality for the randomized function. In particular, the bounds on the TPR also
# hold for an attacker who makes her decision partly at random. ∎
#
# </details>
#
# <details><summary><b>Group privacy for approximate DP</b></summary>
#
# Connect the two data sets by a chain of neighbors $D_0, D_1, \dots, D_k$, and let $p_j$ be the
# probability of the event $S$ on $D_j$. Each link gives $p_j \le e^\varepsilon p_{j-1} + \delta$.
# Two links give $p_2 \le e^\varepsilon (e^\varepsilon p_0 + \delta) + \delta$, and all $k$ links
# give
#
# $$p_k \le e^{k\varepsilon} p_0 + \delta \left(1 + e^\varepsilon + \dots + e^{(k-1)\varepsilon}\right).$$
#
# The last term is the group's δ. It grows exponentially with $k$, and once it reaches 1, the
# inequality guarantees nothing. ∎
#
# </details>
#
# ### A problem for pencil and paper
#
# The office adds noise that is uniformly distributed between −50 and 50 to a count. Is this
# mechanism ε-DP for any ε? Which δ does it need at ε = 0?
#
# <details><summary><b>Solution</b></summary>
#
# After we subtract the true count without Maria, the output is uniform on $[-49, 51]$ with her and
# on $[-50, 50]$ without her. The event $o > 50$ has probability 0.01 under $P$ and 0 under $Q$, so
# no factor $e^\varepsilon$ is large enough, and the privacy loss of these outputs is infinite. At
# every other output that $P$ can produce, the densities are equal and the loss is 0. The other
# order is symmetric, so the mechanism is (0, 0.01)-DP, and one release in a hundred reveals Maria's
# presence with certainty.
#
# </details>
#
# ### If you deploy differential privacy
#
# - DP is a property of the mechanism, so you cannot judge it by how harmless one output looks.
# - Report ε together with δ, and say whether neighbors differ by a record or by a person.
# - Fix clipping limits before you look at the data, or spend part of the budget on finding them.
# - Count everything that depends on the data against one budget. Even refusing a query because its
#   group is too small, as our first office did, reveals something about the data.
# - Use an established library for the noise. This lesson's seeded generator and ordinary
#   floating-point arithmetic are suitable only for teaching.

# %% [markdown]
# ## Sources
#
# {{checked}} The formulas for δ were also compared with numerical integration and with simulation.
#
# - Randomized response: Warner, *Randomized Response: A Survey Technique for Eliminating Evasive
#   Answer Bias*, JASA 1965.
# - The bounds on the ROC curve: Kairouz, Oh and Viswanath,
#   [The Composition Theorem for Differential Privacy](https://arxiv.org/abs/1311.0776), ICML 2015.
# - The data: Becker and Kohavi, *Adult*, 1996. Its records have no names, and we invented Maria's.
#
# **Read next**
#
# - Dwork, McSherry, Nissim and Smith, *Calibrating Noise to Sensitivity in Private Data Analysis*,
#   TCC 2006, which scales Laplace noise to the sensitivity. As you read, ask which data sets they
#   treat as neighbors, and what the sensitivity of a histogram is under their definition.
# - Balle and Wang,
#   [Improving the Gaussian Mechanism for Differential Privacy](https://arxiv.org/abs/1805.06530),
#   ICML 2018. As you read, look for our formula for $\delta(\varepsilon)$, and ask whether their
#   $\sigma$ is a noise multiplier or a standard deviation.
#
# {{next}}
