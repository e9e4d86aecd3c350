# /// lesson
# part = "Inferring the training data"
# question = "Can the attacker be sure, and about whom?"
# minutes = 90
# builds_on = ["09"]
# lecture_minutes = 60
# show = """
#   the IN and OUT distributions of an easy photo, and then those of a hard photo. In the ROC
#   curves, lower the FPR from 50% to 1%.
# """
# misconception = "that attacks with a similar advantage or AUC are similarly harmful."
# discussion = """
#   no. A record's exposure depends on the other training records. A patient who resembled only the
#   removed patients is now unusual, so the new model may reveal her membership more clearly. The
#   clinic must repeat the audit, and every further removal can expose other patients.
# """
# ///

# %% [markdown] tags=["slide"]
# # 10 · Shadow models
#
# The clinic of lesson 09 is relieved, because the loss-threshold attack identifies hardly any of
# its patients at a low FPR. However, the insurer knows how the clinic trains its model, and can
# **train similar models** to find out how one patient's record changes a model's output.
#
# After this lesson you will be able to:
#
# - explain why one loss threshold for all records makes a weak attack;
# - train shadow models, and use them in the likelihood ratio attack (LiRA);
# - compare attacks at a low FPR, and say which records are most at risk.
#
# *{{time}} There are two sittings, and the second is shorter. We use the loss-threshold attack, the
# TPR, the FPR, the ROC curve and the precision from {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# The **candidates** are the records whose membership the attacker wants to know.
#
# | The attacker | |
# |---|---|
# | **knows** | the candidates with their labels, which include **all of the victim's training records**; other records from the same distribution; and the victim's **training procedure**: its architecture, its training settings and the size of its training set |
# | **can** | query the victim for its exact class probabilities, and train models of her own |
# | **wants** | to identify members, with very few false positives |
#
# This is a **black-box** attack, because she sees only the victim's outputs. An attack that reads
# the weights is called **white-box**.

# %% [markdown]
# ## The victim and the baseline
#
# As in lesson 09, photos of clothing take the place of patients. Each photo is described by 50
# features, and its label is one of 100 clusters of similar photos. We take 2,000 candidates, and
# train the victim, a network with one hidden layer, on a secret random half of them.

# %%
import matplotlib.pyplot as plt
import numpy as np

from privlab import datasets, lesson_seed, membership
from privlab.network import NetworkClassifier

rng = np.random.default_rng(lesson_seed())
data = datasets.load("fashion100")
X = data.X[:2000]  # shape (2000 candidates, 50 features)
y = data.y[:2000]


# %%
def random_half():
    return rng.permutation(2000) < 1000  # True for 1,000 of 2,000 records


def train(X, y, hidden_layers=(256,)):
    model = NetworkClassifier(hidden_layers, batch_size=100, epochs=60, random_state=rng)
    return model.fit(X, y)


is_member = random_half()  # the secret, which no attack may read
victim = train(X[is_member], y[is_member])

# %% [markdown]
# Every attack in this lesson gives each candidate a **membership score**, and **flags** the
# candidate as a member if the score exceeds a threshold. When the flag is correct, we say that the
# attack *identifies* that member. The function `evaluate` uses the true membership to try all
# thresholds. It prints the best advantage (TPR − FPR), and the TPR at an FPR of 1% with its 95%
# confidence interval.


# %%
def evaluate(name, scores):
    fprs, tprs = membership.roc(is_member, scores)
    best_advantage = np.max(tprs - fprs)
    tpr = membership.tpr_at(is_member, scores, fpr=0.01)
    print(f"{name:14} best advantage {best_advantage:.2f}   TPR at 1% FPR {tpr:.1%}")
    return tpr.value


# %% [markdown]
# Our baseline is the loss-threshold attack. We write $p$ for the probability that a model gives to
# a record's true label, which was $p_y(x)$ in lesson 09. The loss is $-\ln p$, so a low loss means
# a high $p$, and we can use $p$ itself as this attack's score.


# %%
def true_label_probability(model, X, y):
    is_true_label = model.classes_ == y[:, None]  # shape (records, classes)
    return np.sum(model.predict_proba(X), axis=1, where=is_true_label)


loss_scores = true_label_probability(victim, X, y)
loss_tpr = evaluate("loss threshold", loss_scores)

# %% tags=["check"]
from privlab import claim

claim(loss_tpr < 0.04, "At an FPR of 1%, the loss-threshold attack identifies few members.")

# %% [markdown]
# ## Why one threshold for all records is weak
#
# Guessing at random has a TPR of 1% at an FPR of 1%, so the baseline is hardly better than guessing
# there. Its problem is that $p$ can be high for two different reasons. The model may have been
# trained on the record, or the record may be **easy**, which means that models classify it
# confidently even without training on it. If such models give a low $p$, the record is **hard**.

# %% [markdown] tags=["slide"]
# > **Example (An easy record and a hard record).** Omar is a typical patient, and Maria has a rare
# > condition. The table gives invented values of $p$ for their records.
# >
# > | | Typical model trained without the record | Typical model trained with it | The victim |
# > |---|---|---|---|
# > | Omar (easy) | 0.9999 | 0.99995 | 0.99995 |
# > | Maria (hard) | 0.12 | 0.998 | 0.993 |
# >
# > The victim's output for Omar says little, because it would be almost the same without him. Its
# > output for Maria is strong evidence of membership, because it is far above 0.12.

# %% [markdown]
# The loss-threshold attack sees only the last column, so it ranks Omar above Maria. Any threshold
# that is loose enough to identify Maria also flags all the non-members who are as easy as Omar,
# and then the FPR is high. A better attack must compare the victim's output with what
# other models output **for the same record**, which means that it needs the other two columns.
#
# ## Shadow models
#
# The attacker can estimate those two columns by training models herself.

# %% [markdown] tags=["slide"]
# > **Definition (Shadow model).** A shadow model, or **reference model**, is a model that the
# > attacker trains with the victim's training procedure, on data that she chooses. For a given
# > record, a shadow model is an **IN model** if the record is in its training set, and an **OUT
# > model** otherwise.

# %% tags=["subslide"]
from privlab.explorers import shadow_models as explore

explore.pipeline()

# %% [markdown]
# The attacker does not need separate shadow models for each candidate. If she trains each shadow
# model on a random half of the candidates, then the same model is an IN model for 1,000 of them and
# an OUT model for the other 1,000. She chooses these halves herself, independently of the victim's
# secret half. We plan 16 shadow models in eight pairs, and the two models of a pair use opposite
# halves.
#
# This setting is usual when an owner tests her own model, and it favors the attacker, because each
# shadow model shares about half of its training records with the victim. An insurer who holds only
# a few of the victim's records should expect a lower TPR. In Exercise 2, the shadow models share no
# records with the victim.

# %% tags=["subslide"]
n_shadow_models = 16
n_records = len(X)

# Each record is in the training set of exactly half of the shadow models.
in_training_set = np.zeros((n_shadow_models, n_records), dtype=bool)
for first_of_pair in range(0, n_shadow_models, 2):
    half = random_half()
    in_training_set[first_of_pair] = half
    in_training_set[first_of_pair + 1] = ~half

# %% [markdown]
# ## The logit-scaled confidence
#
# Each record will have eight outputs from IN models and eight from OUT models. That is too few for
# a histogram, so we will describe each group by a Gaussian (normal) distribution, which needs only
# a mean and a standard deviation. A Gaussian describes $p$ badly, however, because $p$ cannot
# exceed 1 and many of its values lie extremely close to 1. We therefore change the scale first.

# %% [markdown] tags=["slide"]
# > **Definition (Logit-scaled confidence).** If a model gives probability $p$ to a record's true
# > label, its logit-scaled confidence in that record, or **confidence** for short, is
# >
# > $$\varphi = \ln \frac{p}{1 - p}.$$
# >
# > The ratio $p/(1 - p)$ is called the **odds**, and its logarithm is the **logit** of $p$.
#
# > **Example.** For $p = 0.999$, the odds are $0.999/0.001 = 999$, so $\varphi = \ln 999 = 6.9$.
# >
# > | $p$ | 0.12 | 0.5 | 0.993 | 0.998 | 0.9999 | 0.99995 |
# > |---|---|---|---|---|---|---|
# > | $\varphi$ | −2.0 | 0 | 5.0 | 6.2 | 9.2 | 9.9 |

# %% [markdown]
# The confidence $\varphi$ (phi), which has nothing to do with a confidence interval, can be any
# real number, and it separates the probabilities that are close to 1. It increases with $p$, so a
# threshold on $\varphi$ is still the loss-threshold attack. We use this scale only because a
# Gaussian describes $\varphi$ much better than it describes $p$.
#
# The next cell trains the shadow models, which takes several seconds. It records each model's
# confidence in all 2,000 candidates with `membership.confidence`, which computes $\varphi$ without
# rounding $p$ to 1.

# %% tags=["subslide"]
shadow_phi = np.zeros((n_shadow_models, n_records))
for index, rows in enumerate(in_training_set):
    shadow_model = train(X[rows], y[rows])
    shadow_phi[index] = membership.confidence(shadow_model, X, y)

victim_phi = membership.confidence(victim, X, y)  # shape (n_records,)

# %% [markdown]
# ## The IN and OUT distributions
#
# Fix one record, which is one column of `shadow_phi`. Its confidence differs from model to model,
# because the other training records, the initial weights and the order of the batches are random.
# The confidence is thus a random variable, whose distribution depends on whether the model was
# trained on the record.

# %% [markdown] tags=["slide"]
# > **Definition (IN and OUT distributions).** A record's IN distribution is the distribution of its
# > confidence $\varphi$ over models that are trained with the record. Its OUT distribution is the
# > distribution over models that are trained without it. We approximate them by the Gaussians
# >
# > $$\mathcal{N}(\mu_\text{in}, \sigma_\text{in}^2) \qquad \text{and} \qquad \mathcal{N}(\mu_\text{out}, \sigma_\text{out}^2),$$
# >
# > where each $\mu$ is a mean and each $\sigma$ is a standard deviation.

# %% [markdown]
# We estimate a record's $\mu_\text{in}$ by the mean of its eight IN values, and its
# $\mu_\text{out}$ by the mean of its eight OUT values. Eight values give only a poor estimate of a
# variance, so we **pool** the variances: we compute the variance of each record's IN values, and
# use the average over all records as $\sigma_\text{in}^2$. The OUT values give
# $\sigma_\text{out}^2$ by the same calculation. Each record then has its own two means, while all
# records share the two standard deviations.
#
# In the code, `where` selects the entries that NumPy includes, and `ddof=1` gives the sample
# variance, which divides by 7 instead of 8.


# %% tags=["subslide"]
def fit_gaussians(shadow_phi, selected):
    means = np.mean(shadow_phi, axis=0, where=selected)  # shape (n_records,)
    variances = np.var(shadow_phi, axis=0, where=selected, ddof=1)
    pooled_std = np.sqrt(variances.mean())  # one number
    return means, pooled_std


mean_in, std_in = fit_gaussians(shadow_phi, in_training_set)
mean_out, std_out = fit_gaussians(shadow_phi, ~in_training_set)
print(f"pooled standard deviations: IN {std_in:.1f}, OUT {std_out:.1f}")

# %% tags=["check"]
claim(std_in < std_out, "On average, the IN models agree more closely than the OUT models do.")

# %% [markdown]
# Pooling is a simplification. In the next figure, the curves have the same two widths for every
# photo, so they need not match how widely that photo's own 16 values are scattered.

# %% [markdown] tags=["subslide"]
# The explorer shows 24 photos, from easy (a high $\mu_\text{out}$) to hard (a low
# $\mu_\text{out}$). Each marker is one shadow model's confidence, and the curves are the fitted
# Gaussians. The dotted line is Yeom's threshold, at which the loss equals the victim's mean
# training loss. We start with an easy photo, whose two distributions overlap. It is a non-member,
# but it lies to the right of Yeom's threshold, so it is a false positive.
#
# **Predict.** As you move toward the hard photos, will both distributions move to the left by the
# same amount? Will it become easier or more difficult to tell IN from OUT?

# %% tags=["subslide"]
photos = datasets.load("fashion_bytes").X[:2000].reshape(-1, 28, 28) / 255
experiment = (is_member, victim_phi, shadow_phi, in_training_set)

explore.one_photo(experiment, fit_gaussians, photos)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The OUT distribution moves much further, because only the models that were trained on a hard photo
# classify it confidently. For photo 23 the two distributions hardly overlap, so it is easy to tell
# them apart. The victim's confidence is far above what OUT models produce, which is strong evidence
# that this photo is a member.
#
# {{reveal explorer.at(photo=23)}}
#
# </details>

# %% [markdown]
# We can now look at all the candidates at once, by plotting the victim's confidence against
# $\mu_\text{out}$. We also draw the threshold on $\varphi$ that has an FPR of 1%, which is much
# stricter than Yeom's. It is the 0.99 **quantile** of the non-members' confidences, which is the
# value that 99% of them do not exceed.

# %%
from privlab.explorers import palette, use_course_style

use_course_style()
strict_threshold = np.quantile(victim_phi[~is_member], 0.99)

# %% tags=["subslide"]
plt.plot(mean_out[is_member], victim_phi[is_member], "+", color=palette.MEMBER, ms=4)
plt.plot(mean_out[~is_member], victim_phi[~is_member], ".", color=palette.NON_MEMBER, ms=4)
plt.axhline(strict_threshold, color=palette.BASELINE, linestyle=":")
plt.axline((0, 0), slope=1, color="black", linewidth=1)
plt.title("One threshold for all records misses the hard members")
plt.xlabel("mean confidence of the OUT models (hard photos on the left)")
plt.ylabel("victim's confidence φ")
plt.legend(["members", "non-members", "threshold for 1% FPR", "φ = OUT mean"], loc="lower right")
plt.show()

# %% [markdown]
# The non-members lie along the diagonal, because for them the victim is just another OUT model. The
# easiest non-members, at the upper right, force the threshold to be high. The hard members, on the
# left, are far above the diagonal and clearly separated from the non-members, but they are below
# the threshold.

# %% tags=["check"]
is_hard_member = is_member & (mean_out < -3)
hard_phi = victim_phi[is_hard_member]
claim(
    abs(np.mean(victim_phi[~is_member] - mean_out[~is_member])) < 1,
    "On average, the non-members lie close to the diagonal.",
)
claim(
    np.median(hard_phi - mean_out[is_hard_member]) > 6
    and np.mean(hard_phi < strict_threshold) > 0.95,
    "The hard members lie far above the diagonal, but the threshold misses them.",
)

# %% [markdown]
# ## The likelihood ratio attack
#
# We need a score that measures the evidence for membership on the same scale for easy and for hard
# records. For one record, the attacker must decide between two hypotheses: the victim's confidence
# $\varphi$ was drawn either from the record's OUT distribution or from its IN distribution. Such a
# decision is called a **hypothesis test**. The density of the observed value under a hypothesis is
# the **likelihood** of that hypothesis, and we compare the two likelihoods by dividing them.

# %% [markdown] tags=["slide"]
# > **Definition (Likelihood ratio attack, LiRA).** Let $f_\text{in}$ and $f_\text{out}$ be the
# > densities of a record's IN and OUT Gaussians, and let $\varphi$ be the victim's confidence in
# > that record. The **likelihood ratio** is
# >
# > $$\Lambda = \frac{f_\text{in}(\varphi)}{f_\text{out}(\varphi)}.$$
# >
# > LiRA uses $\ln \Lambda$ as the record's membership score.

# %% [markdown]
# In the explorer, $\Lambda$ (capital lambda) is the height of the IN curve divided by the height of
# the OUT curve, both at the victim's line. To calculate it, we first measure how many standard
# deviations $\varphi$ lies above each mean:
#
# $$z_\text{in} = \frac{\varphi - \mu_\text{in}}{\sigma_\text{in}}, \qquad z_\text{out} = \frac{\varphi - \mu_\text{out}}{\sigma_\text{out}}.$$
#
# With this notation, the two Gaussian densities are
#
# $$f_\text{in}(\varphi) = \frac{e^{-z_\text{in}^2/2}}{\sigma_\text{in}\sqrt{2\pi}}, \qquad f_\text{out}(\varphi) = \frac{e^{-z_\text{out}^2/2}}{\sigma_\text{out}\sqrt{2\pi}}.$$
#
# When we divide them, the factors $\sqrt{2\pi}$ cancel and the exponents are subtracted:
#
# $$\Lambda = \frac{\sigma_\text{out}}{\sigma_\text{in}} \exp\left(\frac{z_\text{out}^2 - z_\text{in}^2}{2}\right), \qquad \text{so} \qquad \ln \Lambda = \frac{z_\text{out}^2 - z_\text{in}^2}{2} + \ln \frac{\sigma_\text{out}}{\sigma_\text{in}}.$$
#
# The score is therefore high when $\varphi$ is far from the OUT mean and close to the IN mean. We
# apply this formula to Omar and Maria, with their confidences rounded to whole numbers.

# %% [markdown] tags=["subslide"]
# > **Example.** Let $\sigma_\text{in} = 1$ and $\sigma_\text{out} = 2$, so that
# > $\ln(\sigma_\text{out}/\sigma_\text{in}) = \ln 2 = 0.69$.
# >
# > | | Omar (easy) | Maria (hard) |
# > |---|---|---|
# > | $\mu_\text{out}$ and $\mu_\text{in}$ | 9 and 10 | −2 and 6 |
# > | the victim's $\varphi$ | 10 | 5 |
# > | $z_\text{out}$ | (10 − 9)/2 = 0.5 | (5 + 2)/2 = 3.5 |
# > | $z_\text{in}$ | (10 − 10)/1 = 0 | (5 − 6)/1 = −1 |
# > | $\ln \Lambda$ | (0.25 − 0)/2 + 0.69 = 0.82 | (12.25 − 1)/2 + 0.69 = 6.32 |
# > | $\Lambda$ | about 2.3 | about 550 |
# >
# > LiRA ranks Maria far above Omar, although the victim's confidence in her record is lower.

# %% [markdown]
# Most of Omar's score is the constant 0.69, which arises because the narrower IN Gaussian has the
# higher peak. Every record receives this constant, so it does not affect the ranking.
#
# To see what a value of $\Lambda$ means, start from the prior $\Pr[\text{member}]$, the probability
# of membership before the attacker queries the victim. By Bayes' rule, the probabilities after the
# query are proportional to $\Pr[\text{member}] \, f_\text{in}(\varphi)$ and
# $\Pr[\text{non-member}] \, f_\text{out}(\varphi)$. Dividing one by the other gives
#
# $$\frac{\Pr[\text{member} \mid \varphi]}{\Pr[\text{non-member} \mid \varphi]} = \frac{\Pr[\text{member}]}{\Pr[\text{non-member}]} \cdot \Lambda.$$
#
# The query thus multiplies the odds of membership by $\Lambda$, provided that the two Gaussians are
# correct. A prior of 1% means odds of $1/99$. For Omar they become $2.3/99 = 0.023$, which is a
# probability of about 2%. For Maria they become $550/99 = 5.6$, which is a probability of
# $5.6/(1 + 5.6) = 85\%$.
#
# If the Gaussians are correct, a given value of $\Lambda$ is thus equally strong evidence for every
# record, and that is why one threshold on $\Lambda$ can serve all records. Our fitted Gaussians are
# only approximate, especially for easy records, so we use $\Lambda$ to rank the candidates, and
# then measure the resulting TPR and FPR.
#
# A classical theorem, which "Going further" proves, says that no other way of using $\varphi$ is
# better.

# %% [markdown] tags=["slide"]
# > **Theorem (Neyman–Pearson lemma).** Suppose that $f_\text{in}$ and $f_\text{out}$ are the true
# > densities of $\varphi$ when the record is a member and when it is not. For any threshold
# > $t \ge 0$, consider the test that flags the record when $\Lambda > t$. No other test that uses
# > only $\varphi$ has a higher TPR at the same or a lower FPR.

# %% [markdown]
# The theorem does not make LiRA the strongest possible attack. Our Gaussians are only estimates of
# the true densities, and another attacker may observe more than one confidence for each record.
#
# In code, `norm.logpdf` gives the logarithm of a Gaussian density, so the ratio becomes a
# difference. The function scores all 2,000 candidates at once.

# %% tags=["subslide"]
from scipy.stats import norm


def lira(victim_phi, shadow_phi, in_training_set):
    mean_in, std_in = fit_gaussians(shadow_phi, in_training_set)
    mean_out, std_out = fit_gaussians(shadow_phi, ~in_training_set)
    log_density_in = norm.logpdf(victim_phi, mean_in, std_in)
    log_density_out = norm.logpdf(victim_phi, mean_out, std_out)
    return log_density_in - log_density_out


lira_scores = lira(victim_phi, shadow_phi, in_training_set)
loss_tpr = evaluate("loss threshold", loss_scores)
lira_tpr = evaluate("LiRA", lira_scores)

# %% [markdown]
# An FPR of 1% allows ten false positives among our 1,000 non-members. With those ten, LiRA
# identifies more than 200 of the 1,000 members, although it attacks the same victim with the same
# queries as the baseline.

# %% tags=["check"]
claim(lira_tpr > 0.2, f"LiRA identifies {1000 * lira_tpr:.0f} members.")
claim(lira_tpr > 7 * loss_tpr, f"The loss-threshold attack identifies {1000 * loss_tpr:.0f}.")
claim(
    np.allclose(lira_scores, membership.lira(victim_phi, shadow_phi, in_training_set)),
    "The package's function membership.lira gives the same scores.",
)

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - One loss threshold for all records is weak at a low FPR, because easy non-members have lower
#   losses than hard members.
# - Shadow models show how the confidence $\varphi$ in one record is distributed when the record is
#   in the training set (IN) and when it is not (OUT).
# - LiRA fits a Gaussian to each of these distributions, and scores the record by the logarithm of
#   the likelihood ratio $\Lambda = f_\text{in}(\varphi)/f_\text{out}(\varphi)$.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercise 1. If you close the notebook,
# run the cells above again when you return.
#
# ---
#
# ## Second sitting: comparing attacks
#
# We now meet a second attack that uses the same shadow models, and compare all three attacks. Then
# we ask which records are most at risk, and what happens if the shadow models are wrong.
#
# ### RMIA
#
# The **robust membership inference attack (RMIA)** also compares the victim with the shadow models
# record by record, but it works with the probability $p$ and fits no Gaussians.

# %% [markdown] tags=["slide"]
# > **Definition (RMIA score).** Let $p_\text{victim}$ be the victim's probability of a record's
# > true label. Let $\bar p_\text{shadow}$ be the mean of that probability over equally many IN and
# > OUT models. The record's score is $p_\text{victim} / \bar p_\text{shadow}$.
#
# > **Example.** Suppose that for Maria, the OUT models give 0.12 on average, the IN models give
# > 0.998, and the victim gives 0.993. Then $\bar p_\text{shadow} = (0.12 + 0.998)/2 = 0.559$, and
# > her score is $0.993/0.559 = 1.78$. For Omar all the probabilities are almost 1, so his score is
# > 1.00, and RMIA also ranks Maria above Omar.

# %% [markdown]
# The denominator is what we expect from a model when we do not know whether it was trained on the
# record. For a very hard record, OUT models give almost 0 and IN models almost 1, so the
# denominator is about 1/2. Such a record scores near 2 if it is a member and near 0 if it is not,
# whereas an easy record scores near 1 in both cases.
#
# The published attack goes on to rank this ratio among the ratios of other records. That step does
# not change the order of the candidates, so we omit it. To recover $p$ from our stored confidences,
# we use the inverse of the logit, $p = 1/(1 + e^{-\varphi})$, which SciPy calls `expit`. The
# function accepts `in_training_set` only so that we can call it like `lira`.

# %% tags=["subslide"]
from scipy.special import expit


def rmia(victim_phi, shadow_phi, in_training_set):
    victim_p = expit(victim_phi)
    mean_shadow_p = expit(shadow_phi).mean(axis=0)
    return victim_p / mean_shadow_p


rmia_scores = rmia(victim_phi, shadow_phi, in_training_set)
loss_tpr = evaluate("loss threshold", loss_scores)
rmia_tpr = evaluate("RMIA", rmia_scores)

# %% tags=["check"]
best_advantages = []
for scores in (loss_scores, rmia_scores):
    fprs, tprs = membership.roc(is_member, scores)
    best_advantages.append(np.max(tprs - fprs))
claim(np.ptp(best_advantages) < 0.15, "The loss and RMIA have a similar best advantage.")
claim(rmia_tpr > 3 * loss_tpr, "At an FPR of 1%, RMIA identifies several times as many members.")
claim(
    np.allclose(np.log(rmia_scores), membership.rmia(victim_phi, shadow_phi, in_training_set)),
    "The package's function membership.rmia gives the logarithms of the same scores.",
)

# %% [markdown]
# ### Why we compare attacks at a low FPR
#
# By their best advantage, the loss-threshold attack and RMIA look similar. At an FPR of 1%,
# however, RMIA identifies several times as many members. The best advantage hides this difference,
# because it is reached at a high FPR. The AUC can also hide such a difference, because it averages
# the TPR over all FPRs. For a patient, the danger is an attack whose flags can be believed, and
# lesson 09 showed that this needs a low FPR when members are rare. If the prior probability of
# membership is $\pi$, then the fraction of the flags that are correct is
#
# $$\text{precision} = \frac{\pi \cdot \text{TPR}}{\pi \cdot \text{TPR} + (1 - \pi) \cdot \text{FPR}}.$$
#
# The next cell applies this formula to our measured TPRs, with a prior of 1% and an FPR of 1%.

# %% tags=["slide"]
prior = 0.01
fpr = 0.01
for name, tpr in [("loss threshold", loss_tpr), ("LiRA", lira_tpr)]:
    true_positives = prior * tpr  # as a fraction of all candidates
    false_positives = (1 - prior) * fpr
    precision = true_positives / (true_positives + false_positives)
    print(f"{name:14} precision {precision:.0%}")

# %% tags=["check"]
claim(0.15 < precision < 0.5, "LiRA's precision is far above the prior, but below one half.")

# %% [markdown]
# A flag from LiRA is thus a serious reason for suspicion, although it is no proof.
# A stricter threshold should give a higher precision for fewer people, but our 1,000 non-members
# are too few to measure a much lower FPR.
#
# On an ordinary ROC plot, all FPRs below 1% occupy one hundredth of the width. Papers therefore
# draw ROC curves on logarithmic axes, where the range from 0.1% to 1% is as wide as the range from
# 10% to 100%. The height of a curve above the diagonal is then
# $\log \text{TPR} - \log \text{FPR} = \log(\text{TPR}/\text{FPR})$, so it shows by what factor the
# attack beats guessing. The left end of such a curve depends on very few non-members, which makes
# it unreliable.

# %% [markdown] tags=["subslide"]
# The explorer draws the ROC curves of the three attacks, and starts with only four of the shadow
# models. At an FPR of 50%, every attack identifies more than 90% of the members.
#
# **Predict.** Lower the FPR to 1%. Are four shadow models enough to beat the loss-threshold attack
# clearly? Afterwards, add shadow models and watch how the curves change.

# %% tags=["subslide"]
explore.low_fpr(experiment, lira, rmia)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Yes. With four shadow models, LiRA and RMIA each identify more than 10% of the members, while the
# loss-threshold attack identifies less than 3%. Only the right panel shows clearly that the
# loss-threshold attack stays near the diagonal at low FPRs. Adding shadow models improves the
# estimates of each record's means, and with all 16 LiRA identifies more members.
#
# {{reveal explorer.at(shadows=4, fpr=0.01)}}
#
# </details>

# %% [markdown]
# ## Which records are most exposed?
#
# We call a record **exposed** if training on it changes the confidence strongly, so that its gap
# $\mu_\text{in} - \mu_\text{out}$ is large. We would like to look at such photos, but it is
# difficult to judge by eye whether a photo fits one of 100 clusters. The next cell therefore trains
# eight new shadow models on the ten original labels of the Fashion-MNIST photos, such as "Dress".

# %%
clothing = datasets.load("fashion10")
clothing_labels = np.array(clothing.class_names)[clothing.y[:2000]]

clothing_phi = np.zeros((8, n_records))
for index, rows in enumerate(in_training_set[:8]):
    shadow_model = train(X[rows], clothing_labels[rows])
    clothing_phi[index] = membership.confidence(shadow_model, X, clothing_labels)

# %% [markdown] tags=["slide"]
# The explorer ranks the photos by their gap $\mu_\text{in} - \mu_\text{out}$. It starts with the
# ten most exposed photos, and shows the average photo of each one's class below it.
#
# **Predict.** Compare each photo with the average of its class. What do these ten photos have in
# common, and what will the ten least exposed photos look like?

# %% tags=["subslide"]
explore.most_exposed(clothing_phi, in_training_set[:8], photos, clothing_labels)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The most exposed photos are unusual for their class, so a model predicts their labels only if it
# has been trained on them. The least exposed photos, which are shown here, are typical of their
# class. Many similar photos teach a model the same thing, so the OUT models classify them correctly
# too.
#
# {{reveal explorer.at(first=1991)}}
#
# </details>

# %% [markdown]
# The risk is therefore very unequal, and an average over all records hides this. In the clinic, we
# should expect a patient with a rare condition, like Maria, to be among the most exposed.
#
# ## When the shadow models are wrong
#
# So far the attacker has known the training procedure. Suppose now that she guesses it wrongly, and
# trains shadow models without a hidden layer (softmax regression). We return to the original victim
# with its 100 classes.

# %% tags=["slide"]
wrong_phi = np.zeros((n_shadow_models, n_records))
for index, rows in enumerate(in_training_set):
    shadow_model = train(X[rows], y[rows], hidden_layers=())
    wrong_phi[index] = membership.confidence(shadow_model, X, y)

wrong_lira_tpr = evaluate("LiRA", lira(victim_phi, wrong_phi, in_training_set))
wrong_rmia_tpr = evaluate("RMIA", rmia(victim_phi, wrong_phi, in_training_set))

# %% tags=["check"]
claim(wrong_lira_tpr < lira_tpr / 2, "With the wrong shadow models, LiRA is far weaker.")
claim(wrong_rmia_tpr > wrong_lira_tpr, "RMIA now identifies more members than LiRA.")
claim(
    wrong_phi[in_training_set].mean() < victim_phi[is_member].mean() - 2,
    "These shadow models are much less confident in their members than the victim is.",
)

# %% [markdown]
# A model without a hidden layer fits its training set less closely, so it is less confident in its
# members than the victim is. LiRA fails because the victim's confidence in a member now tends to
# lie far above both means. For example, let $\mu_\text{out} = 1$ and $\mu_\text{in} = 3$, with
# $\sigma_\text{out} = 2$ and $\sigma_\text{in} = 1$ as before. A member with $\varphi = 9$ has
# $z_\text{out} = 4$ and $z_\text{in} = 6$, so $\ln \Lambda = (16 - 36)/2 + 0.69 = -9.3$. Far from
# both means, the wider OUT Gaussian has the higher density, so LiRA can even do worse than
# guessing. RMIA suffers less, because its score always increases with the victim's confidence, and
# it needs the shadow models only to tell which records are hard.
#
# A secret training procedure is nevertheless a poor defense. Many procedures are published or are a
# library's defaults, and the attacker can also adapt. In the next cell she shifts and scales the
# shadow models' confidences so that their overall mean and standard deviation equal the victim's,
# which requires no knowledge of who is a member.

# %% tags=["subslide"]
standardized_phi = (wrong_phi - wrong_phi.mean()) / wrong_phi.std()
rescaled_phi = victim_phi.mean() + victim_phi.std() * standardized_phi

adapted_tpr = evaluate("adapted LiRA", lira(victim_phi, rescaled_phi, in_training_set))

# %% tags=["check"]
claim(
    adapted_tpr > lira_tpr / 4,
    "The adapted attack has over a quarter of the TPR that LiRA had with correct shadow models.",
)

# %% [markdown]
# The victim was the same in all these attacks, and yet the measured TPR varied enormously. An
# **audit**, in which the owner attacks her own model, therefore gives only a lower bound on what
# the model reveals. When the members are chosen at random from the candidates, as ours were, a
# successful attack proves a leak. A failed attack, however, does not prove privacy.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - LiRA and RMIA use shadow models to compare the victim's output with other models' outputs for
#   the same record. At a low FPR, both identify far more of our members than a loss threshold does.
# - Attacks with a similar advantage or AUC can differ greatly at a low FPR, so compare their TPRs
#   there, and draw their ROC curves on logarithmic axes.
# - Unusual records are the most exposed, because training on them changes the output most.
# - Wrong shadow models weaken an attack, but the attacker can adapt. A failed attack does not show
#   that a model is private.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import shadow_models as exercises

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
# **Exercise 1. The TPR at a low FPR.** *Medium, about 10 minutes.*
#
# An attack flags as a member every record whose score exceeds a threshold. The arrays
# `member_scores` and `non_member_scores` hold its scores, which are unsorted and all different.
# Return the highest TPR, as a fraction between 0 and 1, that any threshold achieves with at most
# `false_positives` false positives. This whole number can be 0, and it is smaller than the number
# of non-members.
#
# For example, let the members score 9, 6, 4 and 1, and the non-members 7, 3 and 2. With one false
# positive allowed, the threshold can be as low as 3, and the TPR is 0.75.


# %%
def tpr_with(false_positives, member_scores, non_member_scores):
    ### BEGIN SOLUTION
    highest_first = np.sort(non_member_scores)[::-1]
    # Exactly `false_positives` non-members have a score above this one.
    threshold = highest_first[false_positives]
    return np.mean(member_scores > threshold)
    ### END SOLUTION


exercises.yardstick.check(tpr_with)

# %% [markdown]
# **Exercise 2. Build offline LiRA.** *Hard, about 35 minutes.*
#
# An attack that trains shadow models on the candidates is called **online**, and it needs new
# shadow models whenever there are new candidates. An **offline** attack trains them only once, on
# the attacker's own records, so they are OUT models for every candidate. Its score measures how far
# the victim's confidence $\varphi$ lies above the mean $\mu_\text{out}$ of the shadow models'
# confidences in the same record, in units of their standard deviation:
#
# $$z_\text{out} = \frac{\varphi - \mu_\text{out}}{\sigma_\text{out}}.$$
#
# Write this attack, and also choose its threshold, without knowing which candidates are members.
# The non-members' scores need not follow a standard Gaussian distribution, so estimate the
# threshold from data. For this you need known non-members for which every shadow model is an OUT
# model.
#
# - `victim` was trained on `n` records, and `train(X, y)` returns a new model, trained by the
#   same procedure. `membership.confidence(model, X, y)` gives a model's $\varphi$ for each record.
# - `X, y` are the candidates, and many of them are members.
# - `X_own, y_own` are your own records, more than four times `n` of them. They come from the same
#   distribution as the candidates, and the victim was trained on none of them.
# - Take all randomness from `rng`. For example, `rng.choice(rows, n, replace=False)` draws `n`
#   different entries of the array `rows`.
#
# The check has these requirements.
#
# 1. Train at least 4 and at most 16 shadow models. Each must be trained on `n` different records of
#    your own and on no candidate. The training sets may overlap, but no two may be equal.
# 2. Return `scores, threshold`, where `scores` is an array with the $z_\text{out}$ of each
#    candidate. You may pool $\sigma_\text{out}$ over the records or estimate it for each record.
#    The AUC of your scores may not be more than 0.025 lower than what this formula gives with your
#    models.
# 3. About a fraction `fpr` of the non-members must score above `threshold`, which is one number.
#    The check sets `fpr=0.1`, and accepts an average FPR between 7% and 13% over 12 victims.


# %%
def offline_lira(victim, train, n, X_own, y_own, X, y, fpr, rng):
    ### BEGIN SOLUTION
    # No model is trained on the held-out rows, so they behave like non-member candidates.
    shuffled_rows = rng.permutation(len(X_own))
    training_rows, held_out_rows = np.array_split(shuffled_rows, 2)
    shadow_models = []
    for _ in range(8):
        rows = rng.choice(training_rows, n, replace=False)
        shadow_models.append(train(X_own[rows], y_own[rows]))

    def score(X, y):
        out_phi = np.array([membership.confidence(model, X, y) for model in shadow_models])
        mean_out = out_phi.mean(axis=0)  # one mean for each record
        std_out = np.sqrt(out_phi.var(axis=0, ddof=1).mean())
        victim_phi = membership.confidence(victim, X, y)
        return (victim_phi - mean_out) / std_out

    non_member_scores = score(X_own[held_out_rows], y_own[held_out_rows])
    threshold = np.quantile(non_member_scores, 1 - fpr)
    return score(X, y), threshold
    ### END SOLUTION


exercises.offline_attack.check(offline_lira)

# %% [markdown]
# Once the check passes, the next cell runs your attack against our victim, with `fpr=0.01`.
# How much of the online attack's TPR do you expect to lose?

# %%
if exercises.offline_attack.passed:
    X_own = data.X[2000:]
    y_own = data.y[2000:]
    offline_scores, threshold = offline_lira(victim, train, 1000, X_own, y_own, X, y, 0.01, rng)
    evaluate("offline LiRA", offline_scores)
    evaluate("online LiRA", lira_scores)
    print(f"The FPR at your threshold is {np.mean(offline_scores[~is_member] > threshold):.1%}.")

# %% [markdown]
# <details><summary><b>What to expect</b></summary>
#
# Your attack should identify several times as many members as the loss-threshold attack, but far
# fewer than online LiRA, for two reasons. First, the online shadow models share about half of their
# training records with the victim, so they predict its confidences better than models that were
# trained on other records. Second, without IN models the attack does not know how much training on
# a record would raise the confidence.
#
# An FPR between about 0.3% and 2.5% does not indicate a mistake, because we expect only ten false
# positives, and your threshold is itself an estimate.
#
# </details>

# %% [markdown]
# **To discuss.** The clinic audits its model, removes the 100 most exposed patients, and trains
# again. Are the remaining patients now as safe as the audit suggested? Think of a patient who
# resembled only one other patient, who has just been removed.
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### The original shadow-model attack
#
# Shokri and colleagues introduced shadow models before LiRA, and used them differently. Their
# attacker trains shadow models on her own records, and labels each of their outputs as belonging to
# a member or to a non-member. On these examples she trains a binary classifier, the **attack
# model**, which she then applies to the victim's outputs.
#
# We describe an output by four features: the probability of the true label and the three largest
# probabilities. The paper trains one attack model for each class, but we train a single one,
# because each of our classes has few examples.


# %%
def output_features(model, X, y):
    probabilities = model.predict_proba(X)  # shape (records, classes)
    three_largest = np.sort(probabilities, axis=1)[:, -3:]
    return np.column_stack([true_label_probability(model, X, y), three_largest])


# %%
shadow_outputs = []
shadow_membership = []
for start in (2000, 4000, 6000):  # none of these records is a candidate
    X_own = data.X[start : start + 2000]
    y_own = data.y[start : start + 2000]
    half = random_half()
    shadow_model = train(X_own[half], y_own[half])
    shadow_outputs.append(output_features(shadow_model, X_own, y_own))
    shadow_membership.append(half)

attack_model = NetworkClassifier((64, 64), batch_size=100, random_state=rng)
attack_model = attack_model.fit(np.concatenate(shadow_outputs), np.concatenate(shadow_membership))

# %% [markdown]
# The attack model's `decision_function` is positive for the records that it flags, and we use its
# value as the membership score.

# %%
shokri_scores = attack_model.decision_function(output_features(victim, X, y))
shokri_tpr = evaluate("Shokri", shokri_scores)

is_flagged = shokri_scores > 0
advantage = is_flagged[is_member].mean() - is_flagged[~is_member].mean()
print(f"advantage of the attack model's own flags: {advantage:.2f}")

# %% tags=["check"]
claim(advantage > 0.4, "The attack model finds a good threshold without the true membership.")
claim(shokri_tpr < 0.08, "At an FPR of 1%, however, it identifies few members.")

# %% [markdown]
# These numbers may even equal those of the loss-threshold attack, because an attack model that
# simply prefers a high $p$ ranks the candidates in the same order. Like a loss threshold, our
# attack model applies one rule to all records, so it cannot distinguish a member from an easy
# non-member. LiRA's strength comes from treating each record separately, and shadow models alone do
# not provide it.

# %% [markdown]
# **At the paper's scale.** Jayaraman and Evans attacked a CIFAR-100 network that overfits far more
# than ours. In our run of their experiment, Shokri's attack has an advantage of 0.869, and Yeom's
# threshold has 0.79, so an attack model can do better than that particular threshold. See
# [all the stored results](claims.md#dp-tradeoff).

# %% [markdown]
# ### Audit any classifier
#
# The function `membership.audit` runs this lesson's experiment for a scikit-learn classifier or
# Pipeline. It trains a victim and its shadow models on halves of your data, and runs the
# loss-threshold attack, LiRA and RMIA. Here we audit a random forest that recognizes handwritten
# digits. We ask for an FPR of 2%, because there are fewer than 1,000 non-members.

# %%
from sklearn.ensemble import RandomForestClassifier

digits = datasets.load("digits")
forest = RandomForestClassifier(n_estimators=30)
result = membership.audit(forest, digits.X, digits.y, random_state=lesson_seed())
print(result.summary(fpr=0.02))

# %% tags=["check"]
claim(result.tpr("rmia", fpr=0.02).value > 0.2, "RMIA identifies over a fifth of the members.")

# %% [markdown]
# In this table, the advantage and the PPV (the precision) are measured at each attack's own
# threshold, which is Yeom's for the loss, and a ratio of 1 for LiRA and RMIA. The last row is
# random guessing. The strongest attack is repeated with a wider interval, because the best of
# several results is partly luck. A line that begins "Worst class" reports on the most exposed
# digit, with the percentages of its members and non-members ("others") that the attack flags.
#
# The forest's accuracies on members and on non-members differ by only a few percentage points, so a
# small gap in accuracy does not rule out a serious leak.
#
# RMIA beats LiRA here, and one reason may be our pooled variances, which are this course's own
# choice. The code of LiRA's authors centers each Gaussian on a median, and uses either one variance
# for all the Gaussians (`"fixed"`) or a separate variance for each (`"per_record"`).

# %%
for variance in ("pooled", "fixed", "per_record"):
    scores = membership.lira(
        result.phi, result.shadow_phi, result.shadow_is_member, variance=variance
    )
    tpr = membership.tpr_at(result.is_member, scores, fpr=0.02)
    print(f"{variance:10} TPR at 2% FPR {tpr:.0%}")

# %% [markdown]
# Separate variances can help when the records' true variances differ greatly, but estimating them
# needs many shadow models. Notice also how wide the confidence intervals are. No attack is the best
# against every model, so an auditor should try several and judge the model by the strongest.
#
# ### Proof of the Neyman–Pearson lemma
#
# In books on statistics, "non-member" is the null hypothesis, the FPR is the test's **type I
# error** rate, and the TPR is its **power**.
#
# <details><summary><b>Proof</b></summary>
#
# Describe any test by the probability $a(\varphi)$ that it flags the record after observing
# $\varphi$. Its rates are $\text{TPR} = \int a f_\text{in} \, d\varphi$ and
# $\text{FPR} = \int a f_\text{out} \, d\varphi$. We mark the likelihood ratio test with a star, so
# $a^* = 1$ where $f_\text{in} > t f_\text{out}$, and $a^* = 0$ elsewhere.
#
# Consider the product $(a^* - a)(f_\text{in} - t f_\text{out})$. Where
# $f_\text{in} > t f_\text{out}$, the second factor is positive, and the first is $1 - a \ge 0$.
# Elsewhere the second factor is at most 0, and the first is $-a \le 0$. The product is thus never
# negative, and neither is its integral:
#
# $$\int (a^* - a) f_\text{in} \, d\varphi - t \int (a^* - a) f_\text{out} \, d\varphi \ge 0.$$
#
# The first integral is the difference of the TPRs, and the second is that of the FPRs, so
#
# $$\text{TPR}^* - \text{TPR} \ge t \, (\text{FPR}^* - \text{FPR}).$$
#
# If $\text{FPR} \le \text{FPR}^*$, the right side is at least 0 because $t \ge 0$, and therefore
# $\text{TPR} \le \text{TPR}^*$. ∎
#
# </details>

# %% tags=["check"]
from itertools import product

f_out, f_in = rng.dirichlet(np.ones(10), 2)
all_tests = np.array(list(product([0, 1], repeat=10)))
ratio_test = f_in > 1.2 * f_out
other_tests = all_tests[all_tests @ f_out <= ratio_test @ f_out + 1e-12]
claim(
    (other_tests @ f_in).max() <= ratio_test @ f_in + 1e-12,
    "For two random distributions on ten values, no deterministic test contradicts the lemma.",
)

# %% [markdown]
# ### If you deploy models
#
# - Report the TPR at a low FPR, with its confidence interval, and not only the advantage or AUC.
# - Audit with an attack that treats each record separately, because the loss-threshold attack can
#   make a model that leaks look safe.
# - Remember that a stronger attack may be invented later. For a guarantee against every attack, you
#   need differential privacy, which lesson 12 introduces.

# %% [markdown]
# ## Sources
#
# {{checked}} The formula for RMIA was compared with a public implementation, and the two other
# choices of LiRA's variance follow its authors' code.
#
# - The attack model: Shokri, Stronati, Song and Shmatikov,
#   [Membership Inference Attacks against Machine Learning Models](https://arxiv.org/abs/1610.05820),
#   IEEE S&P 2017.
# - The CIFAR-100 experiment: Jayaraman and Evans,
#   [Evaluating Differentially Private Machine Learning in Practice](https://arxiv.org/abs/1902.08874),
#   USENIX Security 2019.
# - The data: Xiao, Rasul and Vollgraf, *Fashion-MNIST*, 2017; Alpaydin and Kaynak, *Optical
#   Recognition of Handwritten Digits*, 1998.
#
# **Read next**
#
# - Carlini, Chien, Nasr, Song, Terzis and Tramèr,
#   [Membership Inference Attacks From First Principles](https://arxiv.org/abs/2112.03570), IEEE S&P
#   2022, which introduces LiRA and finds it ten times as powerful as earlier attacks at low FPRs
#   such as 0.1%. As you read, ask how many shadow models and non-members such a result needs.
# - Zarifzadeh, Liu and Shokri,
#   [Low-Cost High-Power Membership Inference Attacks](https://arxiv.org/abs/2312.03262), ICML 2024,
#   which introduces RMIA. As you read, ask how its offline form estimates $\bar p_\text{shadow}$
#   without any IN models.
#
# {{next}}
