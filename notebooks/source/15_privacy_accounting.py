# /// lesson
# part = "Differential privacy"
# question = "How do thousands of training steps add up to one ε?"
# minutes = 120
# builds_on = ["12", "14"]
# lecture_minutes = 75
# show = """
#   the total privacy loss as the number of steps grows, and then the sampling rate from 10% to 1%.
# """
# misconception = "that a tighter accountant makes a trained model safer."
# discussion = """
#   publishing the smaller ε changes nothing for the patients, because the model stays the same.
#   Training with less noise raises their real risk, although the old guarantee still holds, and it
#   may give them a more accurate model. A company will often choose the accuracy, so ask for the
#   noise multiplier as well as ε.
# """
# ///

# %% [markdown] tags=["slide"]
# # 15 · Privacy accounting
#
# A clinic has trained a model with DP-SGD for $T = 5{,}000$ steps, with sampling rate $q = 0.02$
# and noise multiplier $\sigma = 1.056$. It asks three consultants for its ε at $\delta = 10^{-5}$.
# They answer **6,988**, **10.1** and **8.5**, and none of them has made a mistake.
#
# Each has used a different **privacy accountant**, which is a method that turns the training
# settings into an upper bound on ε. After this lesson you will be able to:
#
# - define Rényi differential privacy, and convert it to an (ε, δ) guarantee;
# - explain why sampling the batches makes ε so much smaller;
# - build an accountant that computes the whole distribution of the privacy loss.
#
# *{{time}} There are two sittings, which build on {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the training settings, every other record, and what Maria's record would contain |
# | **can** | see the noisy gradient sum of each of the $T$ steps, but not who was in the batches |
# | **wants** | to decide whether Maria's record is in the data set |
#
# Two data sets are **neighboring** if one is the other with one record added.

# %% [markdown]
# ## The privacy losses of the steps add up
#
# We begin with a reminder of lesson 12. Let $P$ be the distribution of a mechanism's output when
# Maria's record is in the data set, and let $Q$ be the distribution when it is not. The **privacy
# loss random variable** is
#
# $$L = \ln \frac{P(o)}{Q(o)}, \qquad \text{where the output } o \text{ is drawn from } P.$$
#
# A large $L$ means that the output is strong evidence that Maria is present. For a given ε, the
# smallest δ with which every event $S$ satisfies $P(S) \le e^\varepsilon Q(S) + \delta$ is
#
# $$\delta(\varepsilon) = \mathbb{E}\big[\max(0,\ 1 - e^{\varepsilon - L})\big].$$
#
# An (ε, δ) guarantee needs this inequality in both **directions**, which means that it must also
# hold when $P$ and $Q$ are exchanged. (Lesson 12 said "in both orders", but we will need the word
# *order* for something else.) Lesson 12 also gave us a first accountant, **basic composition**: if
# each of $T$ steps is $(\varepsilon_0, \delta_0)$-DP, then together they are
# $(T\varepsilon_0, T\delta_0)$-DP.
#
# To improve on it, we look at the privacy loss of a whole run. Take two steps, with outputs $o_1$
# and $o_2$. The second step may depend on the first output, as it does in DP-SGD, where each step
# starts from the weights that the previous step produced. This situation is called **adaptive
# composition**. By the product rule of probability, $P(o_1, o_2) = P(o_1)\,P(o_2 \mid o_1)$, and
# the same holds for $Q$. The privacy loss of the pair is therefore
#
# $$\ln \frac{P(o_1, o_2)}{Q(o_1, o_2)} = \ln \frac{P(o_1)}{Q(o_1)} + \ln \frac{P(o_2 \mid o_1)}{Q(o_2 \mid o_1)} = L_1 + L_2.$$
#
# For $T$ steps, the total privacy loss is the sum $L_1 + \dots + L_T$. Privacy accounting is thus a
# question about a sum of random variables, and a small example shows how such a sum behaves.

# %% [markdown] tags=["slide"]
# > **Example (A step with two outputs).** A mechanism outputs "yes" with probability 0.525 if Maria
# > is present, and with probability 0.475 if she is absent. Otherwise it outputs "no". The privacy
# > loss of "yes" is $\ln(0.525/0.475) \approx 0.1$, and that of "no" is about $-0.1$, so one step
# > has $\varepsilon_0 \approx 0.1$. We repeat the step $T$ times with fresh randomness.
#
# **Predict.** For $T = 400$, basic composition gives ε = 40. Which value does the total privacy
# loss exceed in only one run out of 100,000? Is it near 40, near 20 or near 10?

# %% tags=["subslide"]
from privlab.explorers import privacy_accounting as explore

explore.adding_up()

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It is near 10. A total of 40 requires all 400 outputs to be "yes", whereas in a typical run the
# positive and negative losses nearly cancel. The total is almost Gaussian, with a mean of 2 and a
# standard deviation of about 2. A Gaussian exceeds its mean by 4.3 standard deviations about once
# in 100,000 draws, which gives $2 + 4.3 \times 2 = 10.6$.
#
# {{reveal explorer.at(steps=400)}}
#
# </details>

# %% [markdown]
# Any value that the total loss $L$ exceeds with probability at most $10^{-5}$ is a valid ε for
# $\delta = 10^{-5}$. The reason is that $\delta(\varepsilon)$ is at most $\Pr[L > \varepsilon]$
# (lesson 12), and in this example the loss has the same distribution if we exchange $P$ and $Q$.
#
# Basic composition is loose because it assumes that every step has its largest privacy loss. In
# the example, one step's loss has a mean of only $0.525 \times 0.1 - 0.475 \times 0.1 = 0.005$ and
# a standard deviation of about 0.1. The total therefore has a mean of $0.005\,T$ and a standard
# deviation of about $0.1\sqrt{T}$, and it is rarely more than a few standard deviations above its
# mean. The dashed line in the explorer is a classical bound of this kind, called **advanced
# composition**. We will derive a newer method, which suits DP-SGD better.
#
# ## Rényi differential privacy
#
# We want to describe each step by a number that we can add over the steps, and that tells us how
# often the total is large. A first candidate is the expectation $\mathbb{E}[L]$, which is known as
# the **Kullback–Leibler (KL) divergence** of $P$ from $Q$. Expectations do add up. However, privacy
# fails when $L$ is unusually large, and the expectation says little about such rare values.
#
# We therefore use the **moment-generating function** $\mathbb{E}[e^{tL}]$, with $t > 0$. The
# exponential magnifies the large values of $L$, so this expectation can be small only if they are
# very rare. The papers write $t = \alpha - 1$, take the logarithm, and divide by $t$, so that the
# result is on the same scale as $L$. For example, if $L$ always equals 3, the result is 3.

# %% [markdown] tags=["slide"]
# > **Definition (Rényi differential privacy).** For an **order** $\alpha > 1$, the **Rényi
# > divergence** of $P$ from $Q$ is
# >
# > $$D_\alpha(P \,\|\, Q) = \frac{1}{\alpha - 1} \ln \mathbb{E}\big[e^{(\alpha - 1) L}\big].$$
# >
# > Write $M(D)$ for the distribution of the output of a mechanism $M$ on the data set $D$. The
# > mechanism satisfies **(α, ε)-RDP** if $D_\alpha(M(D) \,\|\, M(D')) \le \varepsilon$ for all
# > neighboring data sets $D$ and $D'$, in both directions.

# %% [markdown]
# This ε is not the ε of (ε, δ)-DP, although the papers use the same letter. To keep the two apart,
# we will call the bound $R(\alpha)$, and say that a mechanism satisfies $(\alpha, R(\alpha))$-RDP.
#
# The order decides how much the large losses count. As $\alpha$ approaches 1, the Rényi divergence
# approaches the KL divergence, and as $\alpha$ grows, it rises toward the largest possible value
# of $L$. We will not have to choose an order in advance, because an accountant can follow many
# orders at once.
#
# ### The Rényi divergence of one Gaussian step
#
# For the rest of this sitting, suppose that every record is in every batch. A step of DP-SGD then
# clips each record's gradient to norm at most $C$, sums the gradients, and adds Gaussian noise with
# standard deviation $\sigma C$ to each coordinate.
#
# We can reduce this step to one dimension. The attacker can compute the current weights from the
# starting weights and the earlier noisy sums. She also knows the other records, so she can subtract
# their gradients, which leaves the noise plus Maria's gradient, if Maria is present.
#
# This Gaussian noise has the same distribution in any rotated coordinate system, so we may point
# the first axis along Maria's gradient. Only that coordinate matters, because the others are
# independent noise under both $P$ and $Q$. In the worst case Maria's gradient has the full norm
# $C$. After division by $C$, the attacker therefore sees one number $o$, which has the distribution
# $P = \mathcal{N}(1, \sigma^2)$ with Maria and $Q = \mathcal{N}(0, \sigma^2)$ without her.
#
# The two densities are proportional to $e^{-(o - 1)^2/(2\sigma^2)}$ and $e^{-o^2/(2\sigma^2)}$,
# with the same constant, so the logarithm of their ratio is
#
# $$L = \frac{o^2 - (o - 1)^2}{2\sigma^2} = \frac{2o - 1}{2\sigma^2}.$$
#
# Under $P$, the output $o$ has mean 1 and variance $\sigma^2$. Since $L$ is a linear function of
# $o$, it is Gaussian too, with mean $m = 1/(2\sigma^2)$ and variance $v = 1/\sigma^2$. We now use a
# standard fact from probability: every Gaussian satisfies $\mathbb{E}[e^{tL}] = e^{tm + t^2 v/2}$.
# Taking the logarithm, dividing by $t$ and setting $t = \alpha - 1$ gives
#
# $$D_\alpha(P \,\|\, Q) = m + \frac{(\alpha - 1)\,v}{2} = \frac{1}{2\sigma^2} + \frac{\alpha - 1}{2\sigma^2} = \frac{\alpha}{2\sigma^2}.$$
#
# The other direction gives the same value, because $P$ and $Q$ are mirror images of each other.

# %% [markdown] tags=["subslide"]
# > **Theorem (RDP of the Gaussian mechanism).** With noise multiplier $\sigma$, the Gaussian
# > mechanism satisfies $(\alpha, R(\alpha))$-RDP for every $\alpha > 1$, where
# >
# > $$R(\alpha) = \frac{\alpha}{2\sigma^2}.$$
#
# > **Example.** With $\sigma = 2$, the KL divergence is $m = 1/8$. The Rényi divergence is
# > $2/8 = 0.25$ at order 2, and $4/8 = 0.5$ at order 4.

# %% [markdown]
# We can test this formula against the definition. The next cell draws a million outputs from $P$,
# computes the privacy loss of each, and replaces the expectation by an average.

# %%
import numpy as np
from scipy.stats import norm

from privlab import dp, lesson_seed

rng = np.random.default_rng(lesson_seed())
sigma = 2
outputs = rng.normal(1, sigma, size=1_000_000)
losses = norm.logpdf(outputs, 1, sigma) - norm.logpdf(outputs, 0, sigma)

for order in (1.01, 2, 4):
    moment = np.mean(np.exp((order - 1) * losses))
    estimate = np.log(moment) / (order - 1)
    print(f"order {order:4}: estimate {estimate:.3f}, formula {order / (2 * sigma**2):.3f}")

# %% tags=["check"]
from privlab import claim

claim(abs(estimate - order / (2 * sigma**2)) < 0.02, "The estimate agrees with the formula.")

# %% [markdown]
# Notice that the divergence of order 1.01 is almost equal to the KL divergence of 0.125.
#
# ### Composing the steps
#
# The privacy losses of successive steps add up, so their exponentials multiply, and the logarithm
# in the definition turns that product back into a sum. This is the main advantage of RDP.

# %% [markdown] tags=["slide"]
# > **Theorem (Adaptive composition of RDP).** Suppose that the first step satisfies
# > $(\alpha, R_1)$-RDP, and that the second step uses fresh randomness and satisfies
# > $(\alpha, R_2)$-RDP for every possible output of the first. Then the two steps together satisfy
# > $(\alpha, R_1 + R_2)$-RDP.
# >
# > By repeating this argument, $T$ steps that each satisfy $(\alpha, R(\alpha))$-RDP together
# > satisfy $(\alpha, T\,R(\alpha))$-RDP.

# %% [markdown]
# To prove it, write $t = \alpha - 1$. By the definition, a bound $D_\alpha \le R$ is the same as
# $\mathbb{E}[e^{tL}] \le e^{tR}$. We take the expectation in two stages, first over $o_2$ with
# $o_1$ held fixed, and then over $o_1$:
#
# $$\mathbb{E}\big[e^{t(L_1 + L_2)}\big] = \mathbb{E}\Big[e^{tL_1}\ \mathbb{E}\big[e^{tL_2} \mid o_1\big]\Big] \le \mathbb{E}\big[e^{tL_1}\big]\, e^{tR_2} \le e^{t(R_1 + R_2)}.$$
#
# The equality holds because $L_1$ depends only on $o_1$. The first inequality uses the second
# step's bound, which holds for every $o_1$, and the last one uses the first step's bound. The proof
# does not require $L_1$ and $L_2$ to be independent, so it applies to DP-SGD, where clipping bounds
# Maria's gradient whatever the current weights are.
#
# ## From RDP to (ε, δ)
#
# We now have a bound on the Rényi divergence of the whole run, but the clinic wants an (ε, δ)
# guarantee. Let $L$ be the total privacy loss, and let $R$ be the bound for the whole run at one
# order $\alpha$. The conversion takes three steps.
#
# **First, δ(ε) is at most the probability of a large loss.** The quantity
# $\max(0,\ 1 - e^{\varepsilon - L})$ is 0 when $L \le \varepsilon$, and it is below 1 otherwise.
# Its expectation therefore satisfies $\delta(\varepsilon) \le \Pr[L > \varepsilon]$.
#
# **Second, RDP bounds that probability.** We use **Markov's inequality**, which says that a
# nonnegative random variable $X$ satisfies $\Pr[X > a] \le \mathbb{E}[X]/a$ for every $a > 0$. It
# holds because the values above $a$ alone contribute at least $a \Pr[X > a]$ to the expectation.
# With $X = e^{(\alpha - 1)L}$ and $a = e^{(\alpha - 1)\varepsilon}$, the event $X > a$ is the same
# as the event $L > \varepsilon$, so
#
# $$\Pr[L > \varepsilon] \le \frac{\mathbb{E}\big[e^{(\alpha - 1)L}\big]}{e^{(\alpha - 1)\varepsilon}} \le \frac{e^{(\alpha - 1)R}}{e^{(\alpha - 1)\varepsilon}} = e^{-(\alpha - 1)(\varepsilon - R)}.$$
#
# **Third, we solve for ε.** The right side equals our target δ when
# $(\alpha - 1)(\varepsilon - R) = \ln(1/\delta)$, that is, when
# $\varepsilon = R + \ln(1/\delta)/(\alpha - 1)$. RDP bounds the divergence in both directions, so
# the result holds in both directions too. For $T$ equal steps we substitute $R = T\,R(\alpha)$.

# %% [markdown] tags=["slide"]
# > **Theorem (From RDP to approximate DP).** If each of $T$ steps uses fresh randomness and
# > satisfies $(\alpha, R(\alpha))$-RDP whatever the earlier outputs were, then for every δ between
# > 0 and 1 the whole run is (ε, δ)-DP with
# >
# > $$\varepsilon = T\,R(\alpha) + \frac{\ln(1/\delta)}{\alpha - 1}.$$
#
# > **Example.** Take $T = 100$ Gaussian steps with $\sigma = 10$, so that
# > $T\,R(\alpha) = 100\,\alpha/200 = \alpha/2$. For $\delta = 10^{-5}$ we have
# > $\ln(1/\delta) = 11.5$. Order 2 gives $\varepsilon = 1 + 11.5 = 12.5$, order 6 gives
# > $3 + 2.3 = 5.3$, and order 20 gives $10 + 0.6 = 10.6$.

# %% [markdown]
# All three values are valid guarantees for the same run, so we may report the smallest. An **RDP
# accountant** does exactly this: it evaluates the formula at many orders and takes the minimum. The
# next two cells compute and plot the two terms of the example.

# %%
import matplotlib.pyplot as plt

from privlab.explorers import palette, use_course_style

use_course_style()
example_orders = np.linspace(1.8, 20, 200)
divergence_term = 100 * example_orders / (2 * 10**2)  # T = 100 and σ = 10
delta_term = np.log(1 / 1e-5) / (example_orders - 1)
epsilons = divergence_term + delta_term

# %% tags=["subslide"]
plt.plot(example_orders, divergence_term, "--", color=palette.MEMBER, label="T R(α)")
plt.plot(example_orders, delta_term, ":", color=palette.BASELINE, label="ln(1/δ)/(α − 1)")
plt.plot(example_orders, epsilons, color=palette.DEFENSE, label="their sum, ε")
plt.plot(example_orders[epsilons.argmin()], epsilons.min(), "o", color=palette.DEFENSE)
plt.title("For 100 Gaussian steps with σ = 10, the best order gives ε = 5.3")
plt.xlabel("order α")
plt.ylabel("ε at δ = 10⁻⁵")
plt.legend(loc="upper center")
plt.show()

# %% [markdown]
# The first term grows with the order and the second term shrinks, so the best order lies between
# the extremes. For comparison, basic composition must divide δ among the 100 steps, which leaves
# $10^{-7}$ for each. One step's $\delta(\varepsilon)$ falls to $10^{-7}$ at about ε = 0.45, as a
# numerical search shows, so basic composition gives only $100 \times 0.45 = 45$.

# %% tags=["check"]
basic_example = 100 * dp.gaussian_epsilon(noise_multiplier=10, delta=1e-5 / 100)
claim(
    5.25 < epsilons.min() <= 5.3 and 44 < basic_example <= 45,
    "RDP gives ε = 5.3 for this run, whereas basic composition gives about 45.",
)

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - The privacy loss of a run is the sum of the privacy losses of its steps. Basic composition is
#   loose because it assumes that all of them are large at once.
# - RDP bounds the moment-generating function of the privacy loss. A Gaussian step has
#   $R(\alpha) = \alpha/(2\sigma^2)$, and the bounds of the steps add up at each order.
# - Markov's inequality converts the total into
#   $\varepsilon = T\,R(\alpha) + \ln(1/\delta)/(\alpha - 1)$, which we minimize over the order.

# %% [markdown]
# **This is a good place for a break.** If you close the notebook, run the cells above again when
# you return.
#
# ---
#
# ## Second sitting: amplification by sampling
#
# So far, every record has been in every batch. For the clinic's 5,000 steps with $\sigma = 1.056$,
# that analysis gives an ε of about 2,600, which is useless. However, the clinic uses **Poisson
# sampling** (lesson 14): at each step, each record is included independently with probability $q$.
# We now compute how much this helps.
#
# We may suppose that the attacker is told which of the *other* records are in the batch, because
# extra knowledge can only make an attacker stronger. She can then reduce the step to one number
# $o$, as we did in the first sitting. Without Maria, that number is pure noise. With Maria, it is
# still pure noise with probability $1 - q$, and it is shifted by 1 with probability $q$, so its
# distribution is a mixture of two Gaussians.

# %% [markdown] tags=["slide"]
# > **Definition (Sampled Gaussian mechanism).** With sampling rate $q$ and noise multiplier
# > $\sigma$, the worst case of one step of DP-SGD has the output distributions
# >
# > $$P = (1 - q)\,\mathcal{N}(0, \sigma^2) + q\,\mathcal{N}(1, \sigma^2), \qquad Q = \mathcal{N}(0, \sigma^2).$$

# %% [markdown]
# We found earlier that the ratio of the densities of $\mathcal{N}(1, \sigma^2)$ and
# $\mathcal{N}(0, \sigma^2)$ is $r(o) = e^{(2o - 1)/(2\sigma^2)}$. Dividing the mixture by $Q$
# therefore gives the privacy loss
#
# $$L = \ln\big(1 - q + q\,r(o)\big).$$
#
# > **Example.** Let $\sigma = 1$, and suppose that the attacker sees $o = 2$, so that
# > $r(o) = e^{1.5} = 4.48$. Without sampling, the privacy loss is 1.5. With $q = 0.02$, it is only
# > $\ln(0.98 + 0.02 \times 4.48) = 0.067$.
#
# The same output has become much weaker evidence, because Maria is rarely in the batch, and noise
# is the more likely explanation even when she is in the data set. This effect is called
# **amplification by sampling**.
#
# The privacy loss is no longer Gaussian, so we compute the Rényi divergence numerically. The
# expectation in its definition is an integral, which we approximate by a sum over a fine grid of
# outputs with spacing $w$:
#
# $$\mathbb{E}\big[e^{(\alpha - 1)L}\big] = \int P(o)\, e^{(\alpha - 1) L(o)}\, do \approx \sum_o w\, P(o)\, e^{(\alpha - 1) L(o)}.$$
#
# The grid must cover the outputs with the largest terms. For a large $o$, we have
# $e^L \approx q\,r(o)$ and $P(o) \approx q\,Q(o)\,r(o)$, so the term is proportional to
# $Q(o)\,r(o)^\alpha$. The logarithm of this product is $(2\alpha o - o^2)/(2\sigma^2)$ plus a
# constant, which is largest at $o = \alpha$. The grid therefore extends from well below 0 to well
# above $\alpha$.
#
# At high orders the terms are too large for floating-point numbers, so the code works with their
# logarithms. It uses `np.logaddexp(a, b)`, which computes $\ln(e^a + e^b)$ without overflow, and
# `logsumexp`, which does the same for a whole array.

# %% tags=["subslide"]
from scipy.special import logsumexp


def renyi(order, sigma, q):
    """Return the Rényi divergence R(order) of one sampled Gaussian step."""
    outputs = np.linspace(-12 * sigma, order + 12 * sigma, 3000)
    spacing = outputs[1] - outputs[0]
    log_Q = norm.logpdf(outputs, 0, sigma)
    log_shifted = norm.logpdf(outputs, 1, sigma)
    log_P = np.logaddexp(np.log(1 - q) + log_Q, np.log(q) + log_shifted)
    losses = log_P - log_Q
    log_terms = np.log(spacing) + log_P + (order - 1) * losses
    return logsumexp(log_terms) / (order - 1)


# %% [markdown]
# This function computes only $D_\alpha(P \,\|\, Q)$. For the sampled Gaussian mechanism, the other
# direction is never larger, which is a known result that we use without proof.

# %% [markdown] tags=["subslide"]
# **Predict.** The explorer uses `renyi` to draw the two terms of ε for 1,000 steps, on logarithmic
# axes. The sentence below it gives the divergence term $T\,R(\alpha)$ at order 2. If you lower the
# sampling rate from 10% to 1%, by what factor does that value fall?

# %% tags=["subslide"]
explore.best_order(renyi)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# It falls by a factor of about 100, from 2.84 to 0.0284, and ε falls from about 10 to below 1. The
# dashed curve still rises steeply at high orders. Those orders are dominated by extremely large
# outputs, which reveal Maria despite the sampling, so the best order lies before the rise.
#
# {{reveal explorer.at(rate=0.01)}}
#
# </details>

# %% [markdown]
# ### Why the divergence falls with the square of the sampling rate
#
# We can explain the factor of 100 by computing order 2 exactly. At $\alpha = 2$, the definition
# says that $e^{R(2)} = \mathbb{E}[e^L]$, where $e^L = P(o)/Q(o)$ and $o$ is drawn from $P$. We
# multiply and divide by $Q(o)$, and write $\mathbb{E}_Q$ for an expectation in which $o$ is drawn
# from $Q$:
#
# $$e^{R(2)} = \int P(o)\,\frac{P(o)}{Q(o)}\, do = \int Q(o)\,\Big(\frac{P(o)}{Q(o)}\Big)^2 do = \mathbb{E}_Q\Big[\Big(\frac{P(o)}{Q(o)}\Big)^2\Big].$$
#
# We then substitute $P(o)/Q(o) = 1 + q\,(r(o) - 1)$ and expand the square:
#
# $$e^{R(2)} = 1 + 2q\,\mathbb{E}_Q[r - 1] + q^2\,\mathbb{E}_Q[(r - 1)^2].$$
#
# The product $Q(o)\,r(o)$ is the density of $\mathcal{N}(1, \sigma^2)$, whose integral is 1.
# Therefore $\mathbb{E}_Q[r] = 1$, and **the term that is proportional to $q$ vanishes**. The last
# expectation does not depend on $q$, so we can find it by setting $q = 1$, where the first sitting
# gave us $R(2) = 1/\sigma^2$. The equation then reads
# $e^{1/\sigma^2} = 1 + \mathbb{E}_Q[(r - 1)^2]$, so that expectation equals $e^{1/\sigma^2} - 1$.

# %% [markdown] tags=["subslide"]
# > **Theorem (Order 2 of the sampled Gaussian mechanism).** One step has
# >
# > $$R(2) = \ln\big(1 + q^2 (e^{1/\sigma^2} - 1)\big).$$
#
# > **Example.** The explorer starts with $\sigma = 2$, so $e^{1/\sigma^2} - 1 = 0.284$. With
# > $q = 0.1$, one step has $R(2) = \ln(1 + 0.01 \times 0.284) \approx 0.00284$, and 1,000 steps
# > have 2.84.

# %% [markdown]
# Since $\ln(1 + x) \approx x$ for a small $x$, the divergence is roughly proportional to $q^2$ as
# long as $q^2 (e^{1/\sigma^2} - 1)$ is much smaller than 1. This holds if $q$ is small and $\sigma$
# is not much below 1. The other low orders behave similarly, which we state without proof.
#
# ### An RDP accountant for DP-SGD
#
# We can now write the RDP accountant for DP-SGD, whose first version was published as the **moments
# accountant**. It applies the conversion theorem at each order in a list, and returns the smallest
# ε. We try it on the clinic's run.


# %% tags=["subslide", "exact"]
def rdp_epsilon(sigma, q, steps, delta):
    orders = np.concatenate([np.arange(1.1, 11, 0.1), np.arange(11, 64)])
    epsilons = []
    for order in orders:
        total_divergence = steps * renyi(order, sigma, q)
        epsilons.append(total_divergence + np.log(1 / delta) / (order - 1))
    return min(epsilons)


clinic_rdp = rdp_epsilon(sigma=1.056, q=0.02, steps=5000, delta=1e-5)
print(f"ε = {clinic_rdp:.2f}")

# %% [markdown]
# An upper bound must be rounded up, so this is the second consultant's 10.1. Current libraries,
# including this course's `dp.epsilon`, use a slightly tighter conversion theorem and report 9.2.

# %% tags=["check"]
library_rdp = dp.epsilon(noise_multiplier=1.056, sample_rate=0.02, steps=5000, delta=1e-5)
claim(
    10 < clinic_rdp < 10.1 and 9.1 < library_rdp < 9.2,
    "Our RDP accountant gives an ε just above 10, and the one in `dp.epsilon` gives 9.2.",
)

# %% [markdown]
# ## The privacy loss distribution
#
# Our conversion from RDP used two inequalities, and each of them made ε larger than necessary. We
# could avoid both if we knew the whole distribution of the total privacy loss, because we could
# then evaluate $\delta(\varepsilon) = \mathbb{E}[\max(0,\ 1 - e^{\varepsilon - L})]$ directly. The
# distribution of $L$ is called the **privacy loss distribution (PLD)**.
#
# When the same step is repeated independently, the total loss is a sum of independent random
# variables, and the distribution of such a sum is a convolution.

# %% [markdown] tags=["slide"]
# > **Definition (Convolution).** If $L_1$ and $L_2$ are independent and discrete, the distribution
# > of their sum is the **convolution** of their distributions:
# >
# > $$\Pr[L_1 + L_2 = s] = \sum_a \Pr[L_1 = a]\ \Pr[L_2 = s - a].$$

# %% [markdown]
# A computer can convolve two distributions quickly if their values lie on an evenly spaced grid. A
# **PLD accountant** therefore has three stages, which we will follow on a small example.
#
# ### Stage 1: put one step's privacy loss on a grid
#
# We choose a grid spacing $h$, and round each privacy loss **up** to a multiple of $h$. The
# direction matters, because $\max(0,\ 1 - e^{\varepsilon - L})$ never decreases when $L$ grows.
# Rounding up can therefore only overestimate δ, which keeps the guarantee valid, whereas rounding
# to the nearest grid point could underestimate it.

# %% [markdown] tags=["subslide"]
# > **Example (A step with three outputs).** We use the coarse spacing $h = 0.5$. The grid index is
# > the rounded loss divided by $h$.
#
# | Output | $P(o)$ | $Q(o)$ | Loss $\ln(P(o)/Q(o))$ | Rounded up | Grid index |
# |---|---|---|---|---|---|
# | low | 0.2 | 0.4 | −0.69 | −0.5 | −1 |
# | middle | 0.3 | 0.35 | −0.15 | 0 | 0 |
# | high | 0.5 | 0.25 | 0.69 | 1 | 2 |

# %% [markdown]
# We store this PLD as an array with one probability for each grid index, from the lowest index to
# the highest. The probabilities come from $P$, because the output is drawn from $P$. Array
# positions start at 0, so we must remember the lowest index separately.

# %% tags=["exact"]
P = np.array([0.2, 0.3, 0.5])
Q = np.array([0.4, 0.35, 0.25])
spacing = 0.5

indices = np.ceil(np.log(P / Q) / spacing).astype(int)
lowest_index = indices.min()
one_step = np.zeros(indices.max() - lowest_index + 1)
for index, probability in zip(indices, P, strict=True):
    one_step[index - lowest_index] += probability  # several outputs may share a grid point

print(f"lowest index: {lowest_index}, probabilities: {one_step}")

# %% [markdown]
# The four entries belong to the losses −0.5, 0, 0.5 and 1. The third entry is zero because no
# output has a rounded loss of 0.5.
#
# ### Stage 2: convolve the steps
#
# After two steps, a total of −1 requires the output "low" twice, so it has probability
# $0.2 \times 0.2 = 0.04$. A total of 0.5 arises from "low" and "high" in either order, so it has
# probability $0.2 \times 0.5 + 0.5 \times 0.2 = 0.2$. The function `np.convolve` computes all such
# sums at once, and each further convolution adds one more step. The first entry of the result
# belongs to the lowest possible total, whose grid index is $T$ times the lowest index of one step.


# %% tags=["subslide", "exact"]
def compose(one_step, lowest_index, spacing, steps):
    """Return the possible values of the total privacy loss, and their probabilities."""
    probabilities = np.array([1.0])  # before the first step, the total is 0 with probability 1
    for _ in range(steps):
        probabilities = np.convolve(probabilities, one_step)
    total_indices = steps * lowest_index + np.arange(len(probabilities))
    return spacing * total_indices, probabilities


totals, probabilities = compose(one_step, lowest_index, spacing, steps=2)
print("total loss: ", totals)
print("probability:", probabilities)

# %% [markdown]
# The output contains both probabilities that we computed by hand. The following figure shows how
# the distribution changes as we convolve more steps.

# %% tags=["subslide"]
figure, panels = plt.subplots(2, 2, sharex=True)
for panel, steps in zip(panels.flat, (1, 2, 4, 12), strict=True):
    values, heights = compose(one_step, lowest_index, spacing, steps)
    panel.bar(values, heights, width=0.4, color=palette.MEMBER)
    panel.text(0.85, 0.8, f"T = {steps}", transform=panel.transAxes)
plt.suptitle("Each convolution moves the PLD to the right and makes it wider")
figure.supxlabel("total privacy loss after T steps")
figure.supylabel("probability")
plt.show()

# %% [markdown]
# After 12 steps the PLD already resembles a Gaussian, as the central limit theorem predicts. Those
# steps have $3^{12} = 531{,}441$ possible sequences of outputs, but the array has only 37 entries,
# which is why the method remains fast for long runs.
#
# ### Stage 3: compute δ(ε)
#
# The expectation in $\delta(\varepsilon)$ is now a finite sum, to which only the totals above ε
# contribute.
#
# > **Example.** Take two steps and ε = 1. The only total above 1 that can occur is 2, which has
# > probability 0.25. Therefore $\delta(1) = 0.25 \times (1 - e^{1 - 2}) = 0.158$.


# %% tags=["subslide", "exact"]
def delta_from_pld(totals, probabilities, epsilon):
    is_above = totals > epsilon
    excess = 1 - np.exp(epsilon - totals[is_above])
    return np.sum(probabilities[is_above] * excess)


print(f"δ(1) = {delta_from_pld(totals, probabilities, epsilon=1):.3f}")

# %% tags=["check"]
pair_P = np.outer(P, P).ravel()
pair_Q = np.outer(Q, Q).ravel()
unrounded_delta = np.maximum(0, pair_P - np.e * pair_Q).sum()
claim(
    abs(unrounded_delta - 0.080) < 0.001 and delta_from_pld(totals, probabilities, 1) > 0.15,
    "Without rounding, δ(1) would be 0.080, so the coarse grid gives a valid but loose bound.",
)

# %% [markdown]
# A finer grid reduces this overestimate. Rounding adds less than $h$ to the loss of each step, and
# so less than $Th$ to the total. The formula for δ depends only on the difference
# $\varepsilon - L$, so raising ε by $Th$ compensates for the rounding. With $T = 10$ and
# $h = 0.01$, for example, the reported ε is too large by at most 0.1.
#
# So far we have covered only one direction, and in general either direction can give the larger δ.
# We must therefore repeat all three stages with $P$ and $Q$ exchanged, which changes both the
# losses and their probabilities.
#
# > **Example.** The losses $\ln(Q(o)/P(o))$ round up to 1, 0.5 and −0.5, and their probabilities
# > 0.4, 0.35 and 0.25 now come from $Q$. After two steps, the totals above 1 are 2 and 1.5, with
# > probabilities 0.16 and 0.28. This gives
# > $\delta(1) = 0.16\,(1 - e^{-1}) + 0.28\,(1 - e^{-0.5}) = 0.211$, which is larger than 0.158, so
# > with this grid we must report 0.211.

# %% tags=["check"]
exchanged_indices = np.ceil(np.log(Q / P) / spacing).astype(int)
exchanged_step = np.bincount(exchanged_indices - exchanged_indices.min(), weights=Q)
exchanged_pld = compose(exchanged_step, exchanged_indices.min(), spacing, steps=2)
claim(
    round(delta_from_pld(*exchanged_pld, epsilon=1), 3) == 0.211,
    "With P and Q exchanged, the same grid gives δ(1) = 0.211.",
)

# %% [markdown]
# We usually fix δ and want ε. The accountant then searches each direction for the smallest ε with
# $\delta(\varepsilon) \le \delta$, and reports the larger of the two results. You will write this
# search in the exercises.
#
# ### Applying the method to DP-SGD
#
# DP-SGD differs from our example in two ways. First, convolution needs independent steps, whereas
# each step of DP-SGD depends on the earlier ones. We use without proof that $T$ independent
# repetitions of the worst-case step have a $\delta(\varepsilon)$ at least as large as that of the
# real run, so we may account for those repetitions instead.
#
# Second, the output $o$ is continuous. A simple approach divides its range into many narrow
# intervals, and treats each interval as one output. However, merging outputs hides a little of the
# evidence, so the result is **an estimate that can be too small**. For a guarantee, every
# approximation must overestimate δ, and accounting libraries take care of this. One way is to give
# each interval the largest loss that occurs in it, and to add to δ the probability that any step's
# output falls outside the intervals.
#
# ## The accountants side by side
#
# We return to the clinic, and run each of our three accountants twice. The first bound ignores the
# sampling, as if Maria were in every batch, and the second bound uses amplification by sampling.
# For basic composition, we give each step $\delta/T$, compute the ε of that single step, and
# multiply it by $T$. For the PLD, `dp.epsilon` calls Google's `dp-accounting` library.


# %%
def three_bounds(sigma, q, steps, delta):
    """Return ε by basic composition, by RDP and by the PLD."""
    step = {"noise_multiplier": sigma, "sample_rate": q, "accountant": "pld"}
    basic = steps * dp.epsilon(**step, steps=1, delta=delta / steps)
    with np.errstate(divide="ignore"):  # at q = 1, ln(1 − q) is −∞, which is harmless here
        rdp = rdp_epsilon(sigma, q, steps, delta)
    pld = dp.epsilon(**step, steps=steps, delta=delta)
    return np.ceil(10 * np.array([basic, rdp, pld])) / 10  # rounded up to one decimal


ignoring = three_bounds(sigma=1.056, q=1, steps=5000, delta=1e-5)
using = three_bounds(sigma=1.056, q=0.02, steps=5000, delta=1e-5)

# %% tags=["slide"]
positions = np.arange(3)
left_bars = plt.bar(positions - 0.2, ignoring, 0.4, color=palette.BASELINE, log=True)
right_bars = plt.bar(positions + 0.2, using, 0.4, color=palette.DEFENSE)
plt.bar_label(left_bars, fmt="{:,.1f}")
plt.bar_label(right_bars, fmt="{:,.1f}")
plt.xticks(positions, ["basic composition", "RDP", "PLD"])
plt.ylim(1, 200_000)
plt.title("Six valid upper bounds on ε for the same trained model")
plt.ylabel("ε at δ = 10⁻⁵ (logarithmic scale)")
plt.legend(["ignoring the sampling", "using the sampling"], ncols=2)
plt.show()

# %% tags=["check"]
claim(
    np.ceil(using[0]) == 6988 and np.allclose(using[1:], [10.1, 8.5]),
    "The three bounds that use the sampling are the consultants' answers: 6,988, 10.1 and 8.5.",
)
claim(
    2500 < ignoring[2] < ignoring[1] < 2650 and ignoring[0] > using[0],
    "If we ignore the sampling, even the PLD accountant gives more than 2,500.",
)

# %% [markdown]
# The two small bounds combine amplification by sampling with a tight method of composition, and
# they need both. Ignoring the sampling leaves even the PLD accountant above 2,500. The PLD improves
# on RDP only by a modest amount here, and it takes more computation.
#
# With basic composition, sampling lowers the ε of one step only from 5.7 to 1.4. At the tiny
# $\delta/T = 2 \times 10^{-9}$, that ε is determined by very large outputs, whose loss is about
# $\ln(q\,r(o)) = \ln r(o) - 3.9$. Sampling thus subtracts about 4 from these losses, and does not
# divide them by 50.

# %% tags=["check"]
claim(
    round(ignoring[0] / 5000, 1) == 5.7 and round(using[0] / 5000, 1) == 1.4,
    "At δ/T, one step has ε = 5.7 without sampling, and ε = 1.4 with it.",
)

# %% [markdown]
# All six bars describe **the same trained model**. A tighter accountant changes what we can prove,
# but it does not change what the model leaks. To leak less, the clinic can train with more noise,
# fewer steps or a lower sampling rate.
#
# ### When the small ε is not valid
#
# The bounds that use amplification depend on two conditions, which real systems can easily violate.
#
# - **The batches, and their sizes, must stay secret.** Our mixture assumed that the attacker cannot
#   see whether Maria was sampled. A published log of the batches would even reveal directly that
#   she is in the data. The sizes matter because an attacker who knows which other records were
#   sampled could tell from the size of a batch whether Maria was sampled too.
# - **The batches must be drawn by Poisson sampling.** Many training loops instead shuffle the data
#   and cut it into batches of a fixed size, and our analysis gives no guarantee for such a loop.
#   For the clinic, a simple analysis of shuffling proves only ε = 85, which is ten times the PLD's
#   8.5. That analysis also needs different neighboring data sets, in which Maria's record is
#   replaced by a blank one (see "Going further").

# %% [markdown] tags=["slide"]
# ## Summary
#
# - An **RDP accountant** adds the Rényi divergences of the steps at each order, converts each total
#   to an ε, and reports the smallest.
# - **Amplification by sampling** makes one step's divergence roughly proportional to $q^2$ at low
#   orders, if $q$ is small and $\sigma$ is not much below 1. Our analysis of it requires Poisson
#   sampling and secret batches.
# - A **PLD accountant** rounds one step's privacy loss up to a grid, convolves it over the steps,
#   and computes δ(ε) in both directions. For independent steps with finitely many outputs, it is
#   exact except for the rounding.
# - An accountant does not change the model. Publish $\sigma$, $q$, $T$ and δ together with ε, so
#   that others can repeat the calculation. Never compute these settings from the exact number of
#   records, which is private.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import privacy_accounting as exercises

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
# **Exercise 1. Steps with unequal noise.** *Easy, about 10 minutes.*
#
# A Gaussian step with noise multiplier $\sigma$ and no sampling has the Rényi divergence
# $R(\alpha) = \alpha/(2\sigma^2)$. The array `sigmas` holds the noise multipliers of several such
# steps. Return the noise multiplier of a single Gaussian step that has the same Rényi divergence as
# all of them together.


# %%
def equivalent_sigma(sigmas):
    ### BEGIN SOLUTION
    # The divergences α/(2σ²) add up, and therefore the values of 1/σ² add up.
    return 1 / np.sqrt(np.sum(1 / sigmas**2))
    ### END SOLUTION


exercises.unequal.check(equivalent_sigma)

# %% [markdown]
# **Exercise 2. When must training stop?** *Medium, about 10 minutes.*
#
# The array `divergences` holds the Rényi divergence $R(\alpha)$ of one step at each order in the
# array `orders`. After $T$ steps, an RDP accountant reports the minimum of
# $T\,R(\alpha) + \ln(1/\delta)/(\alpha - 1)$ over these orders. Return the largest whole number of
# steps for which it reports at most `epsilon` at the given `delta`. You do not need a loop over
# $T$.


# %%
def most_steps(orders, divergences, epsilon, delta):
    ### BEGIN SOLUTION
    delta_terms = np.log(1 / delta) / (orders - 1)
    allowed_steps = (epsilon - delta_terms) / divergences
    # Every order gives a valid guarantee, so we may use the order that allows the most steps.
    return np.floor(allowed_steps.max())
    ### END SOLUTION


exercises.stop.check(most_steps)

# %% [markdown]
# **Exercise 3. From δ to ε.** *Medium, about 15 minutes.*
#
# The total privacy loss $L$ takes the values in the array `totals` with the given `probabilities`.
# Return the ε at which $\delta(\varepsilon) = \mathbb{E}[\max(0,\ 1 - e^{\varepsilon - L})]$ equals
# `delta`, with a relative error of at most $10^{-6}$. You may call the function
# `delta_from_pld(totals, probabilities, epsilon)`, which computes $\delta(\varepsilon)$.
#
# The answer lies between 0 and the largest total, and $\delta(\varepsilon)$ decreases as ε grows.
# You can therefore use **bisection**: evaluate $\delta(\varepsilon)$ in the middle of the interval,
# keep the half that contains the answer, and repeat. It is best to return the upper end of the
# final interval, because that end is always a valid guarantee.


# %%
def epsilon_from_pld(totals, probabilities, delta):
    ### BEGIN SOLUTION
    low = 0
    high = totals.max()
    for _ in range(40):
        middle = (low + high) / 2
        if delta_from_pld(totals, probabilities, middle) > delta:
            low = middle
        else:
            high = middle
    return high
    ### END SOLUTION


exercises.search.check(epsilon_from_pld)

# %% [markdown]
# **Exercise 4. Build a PLD accountant.** *Hard, about 35 minutes.*
#
# One step of a mechanism has finitely many outputs. The array `P` holds their probabilities $P(o)$
# with Maria's record, and the array `Q` holds their probabilities $Q(o)$ without it. None of these
# probabilities is 0. The step is repeated independently `steps` times. Return an ε for which the
# whole run is (ε, `delta`)-DP.
#
# In one direction, $\delta(\varepsilon) = \mathbb{E}[\max(0,\ 1 - e^{\varepsilon - L})]$, where $L$
# is the sum of the steps' losses $\ln(P(o)/Q(o))$ and each output $o$ is drawn from $P$. Your ε
# must be valid in both directions. It may never be below the exact ε, even through rounding, and it
# must be less than 2% above it.
#
# To choose your grid spacing, you may assume that the exact ε is above 3, that `delta` is at least
# $10^{-9}$, and that there are at most 30 steps and 200 outputs. You may call
# `delta_from_pld(totals, probabilities, epsilon)`, and reuse any bisection that you have already
# written. Because `np.convolve` is slow on a fine grid, compose the steps with
# `scipy.signal.fftconvolve`, which takes the same two arrays and computes their convolution by the
# fast Fourier transform (FFT).

# %%
from scipy.signal import fftconvolve


def pld_epsilon(P, Q, steps, delta):
    ### BEGIN SOLUTION
    spacing = 0.002  # rounding then adds less than 30 × 0.002, which is 2% of 3

    def one_direction(P, Q):
        # Stage 1: round each loss up to the grid.
        indices = np.ceil(np.log(P / Q) / spacing).astype(int)
        lowest_index = indices.min()
        one_step = np.zeros(indices.max() - lowest_index + 1)
        for index, probability in zip(indices, P, strict=True):
            one_step[index - lowest_index] += probability

        # Stage 2. The FFT's own rounding errors would invalidate a δ below about 1e-13.
        probabilities = np.array([1.0])
        for _ in range(steps):
            probabilities = fftconvolve(probabilities, one_step)
        totals = spacing * (steps * lowest_index + np.arange(len(probabilities)))

        # Stage 3: find ε by bisection.
        low = 0
        high = totals.max()
        for _ in range(30):
            middle = (low + high) / 2
            if delta_from_pld(totals, probabilities, middle) > delta:
                low = middle
            else:
                high = middle
        return high

    forward = one_direction(P, Q)
    backward = one_direction(Q, P)
    return max(forward, backward)
    ### END SOLUTION


exercises.pld.check(pld_epsilon)

# %% [markdown]
# Once your accountant passes, the next cell applies it to 30 steps of DP-SGD with $q = 0.2$. It
# divides the range of the output into 200 intervals, and compares your result with the library's.
# Because each interval merges many outputs, your result is here an estimate and not a guarantee.

# %%
if exercises.pld.passed:
    edges = np.concatenate([[-np.inf], np.linspace(-6, 7, 199), [np.inf]])
    noise_only = np.diff(norm.cdf(edges, 0, 1.056))  # the probability of each interval
    shifted = np.diff(norm.cdf(edges, 1, 1.056))
    mixture = 0.8 * noise_only + 0.2 * shifted

    run = {"noise_multiplier": 1.056, "sample_rate": 0.2, "steps": 30, "delta": 1e-5}
    print(f"your PLD accountant: {pld_epsilon(mixture, noise_only, 30, 1e-5):.2f}")
    print(f"the library's PLD:   {dp.epsilon(**run, accountant='pld'):.2f}")
    print(f"the library's RDP:   {dp.epsilon(**run, accountant='rdp'):.2f}")

# %% [markdown]
# **To discuss.** A new accountant halves your ε. You can publish the smaller number, or you can
# keep the old ε and train again with less noise. Which choice helps the patients, and which would
# your company make?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# The following sections describe other accountants that you will meet in papers and in later
# lessons, give two calculators for your own runs, and prove more results about sampling.
#
# ### Advanced composition and zCDP
#
# Basic composition is also called **naive composition**. The first improvement on it was the
# theorem that we drew as a dashed line in the first explorer, and we state it without proof.
#
# > **Theorem (Advanced composition).** If each of $T$ adaptive steps is
# > $(\varepsilon_0, \delta_0)$-DP, then for every $\delta' > 0$ the whole run is
# > $(\varepsilon,\ T\delta_0 + \delta')$-DP with
# >
# > $$\varepsilon = T \varepsilon_0 \tanh(\varepsilon_0/2) + \varepsilon_0 \sqrt{2T \ln(1/\delta')}.$$
#
# The first term corresponds to the mean of the total privacy loss, and the second term to a few
# standard deviations. With $\varepsilon_0 = 0.1$, $T = 400$ and $\delta' = 10^{-5}$, they give
# $2.0 + 9.6 = 11.6$. The theorem helps only if $T$ is large enough, and it helps most when
# $\varepsilon_0$ is small. In this example it is worse than basic composition for up to 25 steps.
#
# Another definition uses the fact that the Gaussian mechanism's $R(\alpha)$ is proportional to
# $\alpha$, so that a single number describes all the orders.
#
# > **Definition (Zero-concentrated DP).** A mechanism satisfies **ρ-zCDP** if it satisfies
# > $(\alpha, \rho\alpha)$-RDP for every $\alpha > 1$.
#
# For example, $T$ Gaussian steps without sampling have $\rho = T/(2\sigma^2)$. Our conversion gives
# $\varepsilon = \rho\alpha + \ln(1/\delta)/(\alpha - 1)$, whose derivative with respect to $\alpha$
# is $\rho - \ln(1/\delta)/(\alpha - 1)^2$. The derivative is zero at
# $\alpha = 1 + \sqrt{\ln(1/\delta)/\rho}$, and substituting this order gives
#
# $$\varepsilon = \rho + 2\sqrt{\rho \ln(1/\delta)}.$$
#
# Our example of 100 steps with $\sigma = 10$ has $\rho = 0.5$, and the formula returns ε = 5.3 as
# before. However, zCDP cannot express amplification by sampling. Its bound $\rho\alpha$ must hold
# at every order, including the high orders at which sampling hardly reduces the divergence.

# %% [markdown]
# ### Using sampling without amplification
#
# An accountant that cannot use amplification can still use the fact that Maria is absent from most
# batches. The number of steps that include her has a binomial distribution with $T$ trials and
# probability $q$. For the clinic its mean is $5{,}000 \times 0.02 = 100$, and its standard
# deviation is about 10. The next cell finds the smallest count $k$ that is exceeded with
# probability at most $\delta/2$. The function `binom.sf(k, T, q)` returns the probability of a
# count above $k$.

# %% tags=["exact"]
from scipy.stats import binom

k = 0
while binom.sf(k, 5000, 0.02) > 1e-5 / 2:
    k += 1
print(f"Maria is in more than {k} batches with probability {binom.sf(k, 5000, 0.02):.1e}.")

# %% [markdown]
# > **Theorem (Counting the steps that include a record).** Suppose that a record is sampled more
# > than $k$ times with probability at most $\delta/2$, and that $k$ Gaussian steps without sampling
# > are together $(\varepsilon, \delta/2)$-DP. Then the whole sampled run is (ε, δ)-DP.
#
# <details><summary><b>Proof</b></summary>
#
# Imagine that we decide before training which steps will include Maria, and call this random set of
# steps $s$. Let $P_s$ be the distribution of the whole run for a fixed $s$, so that
# $P(S) = \sum_s \Pr[s]\, P_s(S)$ for every event $S$. The distribution $Q$ does not depend on $s$,
# because Maria is not in that data set.
#
# Call $s$ *small* if it contains at most $k$ steps. A step outside $s$ behaves identically with and
# without Maria, so its privacy loss is 0. For a small $s$, only $k$ or fewer Gaussian steps remain,
# and the second assumption gives
#
# $$P_s(S) \le e^\varepsilon Q(S) + \delta/2 \qquad \text{and} \qquad Q(S) \le e^\varepsilon P_s(S) + \delta/2.$$
#
# By the first assumption, the sets that are not small have a total probability of at most
# $\delta/2$. We split the sum over $s$ into the small sets and the others, and use $P_s(S) \le 1$
# for the others:
#
# $$P(S) \le \sum_{s \text{ small}} \Pr[s]\,\big(e^\varepsilon Q(S) + \delta/2\big) + \delta/2 \le e^\varepsilon Q(S) + \delta.$$
#
# For the other direction, we write $Q(S) = \sum_s \Pr[s]\, Q(S)$ and split this sum too:
#
# $$Q(S) \le \sum_{s \text{ small}} \Pr[s]\,\big(e^\varepsilon P_s(S) + \delta/2\big) + \delta/2 \le e^\varepsilon P(S) + \delta.$$
#
# </details>
#
# For the clinic, we may therefore account for 147 unsampled steps at $\delta/2$, in place of 5,000.
# For example, zCDP gives $\rho = 147/(2 \times 1.056^2) = 65.9$, and then
# $\varepsilon = 65.9 + 2\sqrt{65.9 \times \ln(2/\delta)} \approx 123$. This is how `dp.epsilon`
# applies its three older accountants, which it calls `"naive"`, `"advanced"` and `"zcdp"`.

# %% tags=["exact"]
clinic = {"noise_multiplier": 1.056, "sample_rate": 0.02, "steps": 5000, "delta": 1e-5}
older = {}
for accountant in ("naive", "advanced", "zcdp"):
    older[accountant] = dp.epsilon(**clinic, accountant=accountant)
    print(f"{accountant:9} ε = {np.ceil(older[accountant]):5,.0f}")

# %% tags=["check"]
rho = k / (2 * 1.056**2)
claim(
    k == 147 and np.isclose(older["zcdp"], rho + 2 * np.sqrt(rho * np.log(2 / 1e-5))),
    "The package's zCDP bound is the one that we computed for 147 steps.",
)
claim(
    older["advanced"] > older["naive"] > older["zcdp"] > 12 * clinic_rdp,
    "All three bounds are more than 12 times as large as that of our RDP accountant.",
)

# %% [markdown]
# Basic composition now gives 769, which is much better than the first consultant's 6,988, because
# it no longer pays for the steps that omit Maria. Advanced composition is worse than basic
# composition here, since one step has an $\varepsilon_0$ of about 5, which is too large for the
# theorem to help within 147 steps. All three bounds remain far above 10, because they gain nothing
# from the attacker's uncertainty about *which* steps include Maria.
#
# ### Two calculators
#
# The first calculator shows the five accountants of `dp.epsilon`. The first three count the steps
# that include Maria, so "basic" is close to the 769 that we have just computed. The RDP accountant
# uses the tighter conversion, and the slower PLD accountant runs only when you press its button.
#
# The calculator starts with the clinic's run, and in a running notebook you can type in your own.
# As in lesson 14, $n$ must be a public round figure for the number of records, fixed beforehand,
# because the exact count would reveal whether Maria is present. With an expected batch size $B$,
# the sampling rate is $q = B/n$, and one epoch consists of $1/q$ steps.
#
# **Predict.** If the clinic trains for four times as many epochs, by what factor does the RDP ε
# grow? And for which batch size does the RDP accountant lose its advantage over zCDP?

# %%
explore.epsilon_calculator()

# %% [markdown]
# <details><summary><b>Answer</b></summary>
#
# With 400 epochs it grows from 9.2 to 21.2, which is a factor of 2.3. The standard deviation of the
# total privacy loss only doubles, but its mean grows fourfold, so the factor is closer to 4 for a
# run whose ε is very large.
#
# The advantage over zCDP almost disappears when the batch is the whole data set, as in this picture
# of 100 epochs, because there is then no amplification by sampling.
#
# {{reveal explorer.at(batch_size=10_000)}}
#
# </details>

# %% [markdown]
# In practice you choose ε first, and then search for the smallest noise multiplier that achieves
# it. This search is called **calibration**, and `dp.calibrate_noise` performs it. Here a tighter
# accountant has a real effect, because it allows less noise under the same guarantee.
#
# **Predict.** If you lower δ from $10^{-5}$ to $10^{-9}$, how much more noise does the RDP
# accountant require? Compare this with lowering ε from 1 to 0.1.

# %%
explore.noise_calculator()

# %% [markdown]
# <details><summary><b>Answer</b></summary>
#
# The smaller δ raises $\sigma$ only from about 5.8 to about 8.2, as this picture shows, because δ
# enters through $\sqrt{\ln(1/\delta)}$, which grows very slowly. If you instead keep
# $\delta = 10^{-5}$ and type ε = 0.1, then $\sigma$ rises to about 48, which is more than eight
# times as much noise.
#
# {{reveal explorer.at(delta=1e-9)}}
#
# </details>

# %% [markdown]
# For real training, use the PLD or RDP accountant of a well-maintained library. The default
# accountant of Opacus, which is called `"prv"`, is a PLD accountant, so it usually reports a
# smaller ε than the RDP default of `dp.epsilon`. By default, the RDP accountant of Opacus stops at
# order 63, as our `rdp_epsilon` does, so it overstates an ε near 0.1.
#
# ### Shuffled batches
#
# Suppose that the clinic shuffles its records before each of its 100 epochs and cuts them into
# batches. Maria is then in exactly one batch of each epoch, so we can account for 100 Gaussian
# steps without amplification. This argument needs a different kind of neighboring data set, in
# which Maria's record is replaced by a blank record whose gradient is zero. Removing her record
# would move other people from one batch to another, and would thus change other steps too.

# %% tags=["exact"]
shuffled = dp.epsilon(
    noise_multiplier=1.056, sample_rate=1, steps=100, delta=1e-5, accountant="pld"
)
print(f"ε = {np.ceil(shuffled):.0f}")

# %% tags=["check"]
claim(84 < shuffled <= 85, "For shuffled batches this analysis proves ε = 85, and not 8.5.")

# %% [markdown]
# The true ε may be smaller than this bound, because the order of a shuffle is also secret. However,
# the number that an accountant reports is a guarantee only for the sampling that it assumes.
#
# ### The exact guarantee of Gaussian steps
#
# Without sampling, we do not need a grid. Each Gaussian step has a Gaussian privacy loss, and a sum
# of independent Gaussians is again Gaussian. If we write $\mu = \sqrt{T}/\sigma$, the total loss
# $L$ has mean $\mu^2/2$ and variance $\mu^2$. Let $\Phi$ be the cumulative distribution function of
# the standard Gaussian.
#
# > **Theorem (Exact δ of Gaussian steps).** For $T$ Gaussian steps without sampling,
# >
# > $$\delta(\varepsilon) = \Phi\Big(\frac{\mu}{2} - \frac{\varepsilon}{\mu}\Big) - e^\varepsilon\, \Phi\Big(-\frac{\mu}{2} - \frac{\varepsilon}{\mu}\Big).$$
#
# <details><summary><b>Proof</b></summary>
#
# The run has the same PLD as a single output $z$ with $P = \mathcal{N}(\mu, 1)$ and
# $Q = \mathcal{N}(0, 1)$, whose privacy loss is $L = \mu z - \mu^2/2$. Because
# $P(z)\,e^{-L} = Q(z)$, we can write
#
# $$\delta(\varepsilon) = \int_{L > \varepsilon} P(z)\,\big(1 - e^{\varepsilon - L}\big)\, dz = P(L > \varepsilon) - e^\varepsilon\, Q(L > \varepsilon).$$
#
# The event $L > \varepsilon$ is the event $z > c$, where $c = \varepsilon/\mu + \mu/2$. Its
# probability is $\Phi(\mu - c)$ under $P$ and $\Phi(-c)$ under $Q$, which gives the formula. The
# other direction gives the same value by symmetry.
#
# </details>
#
# With $\mu = 1$ and ε = 1, the formula gives lesson 12's δ = 0.127. Our example of 100 steps with
# $\sigma = 10$ also has $\mu = 1$, and its exact ε at $\delta = 10^{-5}$ is 4.4, whereas RDP gave
# 5.3. A mechanism whose neighboring data sets are at least as hard to distinguish as
# $\mathcal{N}(\mu, 1)$ and $\mathcal{N}(0, 1)$ is said to satisfy **μ-Gaussian DP**. This is a
# special case of **f-DP**, which states a guarantee as a **trade-off curve**: the lowest false
# negative rate that any attack can have at each false positive rate.

# %% tags=["check"]
exact_delta = norm.cdf(1 / 2 - 1) - np.e * norm.cdf(-1 / 2 - 1)
exact_epsilon = dp.gaussian_epsilon(noise_multiplier=1, delta=1e-5)
claim(
    round(exact_delta, 3) == 0.127 and 4.3 < exact_epsilon <= 4.4,
    "At μ = 1, δ(1) is 0.127, and ε = 4.4 suffices for δ = 10⁻⁵.",
)

# %% [markdown]
# ### Amplification for any mechanism
#
# Sampling strengthens the guarantee of other mechanisms too. For a small ε, the following theorem
# says that it multiplies ε by about $q$.
#
# > **Theorem (Amplification by sampling).** Let a mechanism be (ε, δ)-DP for adding or removing a
# > record. If it runs on a secret Poisson sample with rate $q$, the result is
# > $(\varepsilon', q\delta)$-DP, where $\varepsilon' = \ln(1 + q(e^\varepsilon - 1))$.
#
# <details><summary><b>Proof</b></summary>
#
# Fix which of the other records are sampled, which has the same distribution for both data sets.
# Let an event have probability $a$ if Maria is not in the sample, and probability $b$ if she is.
# The event then has probability $a$ on the data set without her, and $w = (1 - q)\,a + q\,b$ on the
# data set with her.
#
# The mechanism's guarantee $b \le e^\varepsilon a + \delta$ gives
# $w \le (1 - q + q e^\varepsilon)\,a + q\delta = e^{\varepsilon'} a + q\delta$, which is one
# direction.
#
# For the other direction, the guarantee gives $b \ge e^{-\varepsilon}(a - \delta)$. With
# $c = 1 - q + q e^{-\varepsilon}$, it follows that $w \ge c\,a - q e^{-\varepsilon}\delta$, and
# therefore $a \le w/c + q\delta\, e^{-\varepsilon}/c$. The last term is at most $q\delta$, because
# $c \ge e^{-\varepsilon}$. Multiplying out shows that
# $c\,e^{\varepsilon'} = 1 + q(1 - q)(e^\varepsilon + e^{-\varepsilon} - 2) \ge 1$, so
# $1/c \le e^{\varepsilon'}$, and we obtain $a \le e^{\varepsilon'} w + q\delta$.
#
# Both inequalities hold for every sample of the other records, so they also hold on average.
#
# </details>

# %% tags=["check"]
grid, width = np.linspace(-12, 12, 24_001, retstep=True)
without = norm.pdf(grid) * width
sampled = 0.9 * without + 0.1 * norm.pdf(grid, 1) * width
factor = 1 + 0.1 * (np.e - 1)
forward_delta = np.maximum(0, sampled - factor * without).sum()
backward_delta = np.maximum(0, without - factor * sampled).sum()
claim(
    np.isclose(max(forward_delta, backward_delta), 0.1 * exact_delta)
    and np.isclose(renyi(2, 1, 0.1), np.log(1 + 0.1**2 * (np.e - 1))),
    "This theorem and our formula for R(2) agree with numerical integration at σ = 1, q = 0.1.",
)

# %% [markdown]
# ## Sources
#
# {{checked}} The package's accountants are also tested against values from Google's `dp-accounting`
# and from Opacus. The clinic's settings are those for which Jayaraman and Evans report ε = 10, with
# the same conversion as our `rdp_epsilon`, and lesson 16 repeats their experiment.
#
# - **Advanced composition:** Dwork, Rothblum and Vadhan, *Boosting and Differential Privacy*, FOCS
#   2010. We state a later form, whose first term is smaller than the original's.
# - **The moments accountant and RDP:** Abadi and others,
#   [Deep Learning with Differential Privacy](https://arxiv.org/abs/1607.00133), CCS 2016; Mironov,
#   [Rényi Differential Privacy](https://arxiv.org/abs/1702.07476), CSF 2017; Mironov, Talwar and
#   Zhang,
#   [Rényi Differential Privacy of the Sampled Gaussian Mechanism](https://arxiv.org/abs/1908.10530),
#   arXiv 2019.
# - **Concentrated DP and zCDP:** Dwork and Rothblum,
#   [Concentrated Differential Privacy](https://arxiv.org/abs/1603.01887), arXiv 2016; Bun and
#   Steinke,
#   [Concentrated Differential Privacy: Simplifications, Extensions, and Lower Bounds](https://arxiv.org/abs/1605.02065),
#   TCC 2016.
# - **PLD accounting:** Sommer, Meiser and Mohammadi, *Privacy Loss Classes: The Central Limit
#   Theorem in Differential Privacy*, PoPETs 2019; Koskela, Jälkö and Honkela,
#   [Computing Tight Differential Privacy Guarantees Using FFT](https://arxiv.org/abs/1906.03049),
#   AISTATS 2020. The library uses the grid of Doroshenko and others,
#   [Connect the Dots](https://arxiv.org/abs/2207.04380), PoPETs 2022.
# - **Gaussian DP:** Dong, Roth and Su,
#   [Gaussian Differential Privacy](https://arxiv.org/abs/1905.02383), arXiv 2019.
#
# **Read next:** Mironov's *Rényi Differential Privacy*. As you read, ask which properties of
# (ε, δ)-DP carry over to RDP, and how his conversion compares with ours. Then read Koskela, Jälkö
# and Honkela, and ask which errors a finite grid introduces, and how they could be bounded.
#
# {{next}}
