# /// lesson
# part = "Who is at risk"
# question = "What would the model do without me?"
# minutes = 120
# builds_on = ["09", "15"]
# lecture_minutes = 70
# show = """
#   Maria at x = 5, far from the other records, with the label 0 that the model predicted anyway.
#   The mean does not move, and her LOOD is still large.
# """
# misconception = "that a record which does not change the mean prediction leaks nothing."
# discussion = """
#   that patient's leave-one-out predictive variance rises. If the two labels agree, the LOOD
#   usually rises too. If they differ, it usually falls, because the deleted label enlarged that
#   patient's leave-one-out residual. Among our photos with a LOOD above 10, the labels differ more
#   often than they agree. In addition, retraining after a single deletion creates two models that
#   differ by one record, which the attack of lesson 20 exploits.
# """
# ///

# %% [markdown] tags=["slide"]
# # 19 · Leave-one-out distinguishability
#
# Maria asks the clinic: **"What would your model do differently without my record?"** For most
# models, the clinic would have to train many times with and without her record, and repeat this for
# every patient who asks. For a model called a Gaussian process, one formula gives the exact answer
# for all the patients at once. After this lesson you will be able to:
#
# - compute the mean and the variance of a Gaussian process's prediction;
# - measure what one record changes, by its leave-one-out distinguishability (LOOD);
# - derive the leave-one-out identity, and use it to explain which records are most exposed;
# - say which query reveals most, and why LOOD is not a guarantee like ε.
#
# *{{time}} There are two sittings, which build on {{builds_on}}.
# You need not know Gaussian processes.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# | The attacker | |
# |---|---|
# | **knows** | the model's hyperparameters, Maria's record and all the other records, but not the random numbers used in training |
# | **can** | choose one **query**, which is an input to the model, and see the prediction for it |
# | **wants** | to decide whether Maria's record is a member of the training set |

# %% [markdown]
# This is a black-box membership inference attack. Training is random, so the prediction has one
# distribution with Maria and another without her, and we want to measure how much they differ. We
# begin with the model, because it gives us both distributions exactly.
#
# ## Gaussian processes
#
# Each of our $n$ records has features $x_i$ and a label $y_i$, which is a real number. We want a
# function $f$ that predicts the label from the features. Many functions fit a few records equally
# well, so a Gaussian process keeps a *probability distribution over functions*.
#
# To describe that distribution, we treat the value $f(x)$ at each input $x$ as a Gaussian random
# variable. Similar inputs should have similar values, so we make their values strongly correlated.

# %% [markdown] tags=["slide"]
# > **Definition (Kernel).** A **kernel** $k(x, x')$ gives the covariance of the values $f(x)$ and
# > $f(x')$ at any two inputs. We use the **RBF kernel** (radial basis function),
# >
# > $$k(x, x') = \exp\left(-\frac{\lVert x - x' \rVert^2}{2\ell^2}\right),$$
# >
# > whose hyperparameter $\ell$ is called the **length scale**.
#
# > **Example.** Since $k(x, x) = 1$, each value $f(x)$ has variance 1. At a distance of $\ell$, two
# > values have the covariance $e^{-1/2} \approx 0.61$, so they tend to be similar. At a distance of
# > $3\ell$, the covariance is $e^{-9/2} \approx 0.01$, so they are almost independent.

# %% [markdown]
# The next function computes the kernel between every input in `first` and every input in `second`.
# Both are matrices with one input in each row.

# %% tags=["subslide"]
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist


def rbf(first, second, length_scale):
    squared_distances = cdist(first, second, "sqeuclidean")  # shape (len(first), len(second))
    return np.exp(-squared_distances / (2 * length_scale**2))


# %% [markdown]
# Recall that a vector of jointly Gaussian variables is described completely by its means and its
# covariance matrix. We write its distribution as $\mathcal{N}(\text{means}, \text{covariances})$.

# %% [markdown] tags=["subslide"]
# > **Definition (Gaussian process model).** For any inputs $x_1, \dots, x_n$, the values of $f$ are
# > jointly Gaussian with mean 0, and the **kernel matrix** $K$ holds their covariances:
# >
# > $$\big(f(x_1), \dots, f(x_n)\big) \sim \mathcal{N}(0, K), \qquad K_{ij} = k(x_i, x_j).$$
# >
# > A label is the value of $f$ plus Gaussian noise $\xi_i$, with **noise variance** $\tau^2 > 0$:
# >
# > $$y_i = f(x_i) + \xi_i, \qquad \xi_i \sim \mathcal{N}(0, \tau^2).$$
# >
# > The noise terms are independent of each other and of $f$.

# %% [markdown]
# The noise expresses the model's assumption that labels are imprecise, and we do not add any noise
# to the data. We fix $\ell$ and $\tau^2$ in advance, so they are the same with and without Maria.
# (The two letters are unrelated to the loss and the threshold of lesson 09.)
#
# The distribution of $f$ before we see any labels is the **prior**. Its conditional distribution
# given the labels is the **posterior**, which favors functions that pass close to the labels. In
# this lesson, *training means drawing one function from the posterior*, and the prediction for a
# query is the value of that function at the query.

# %% [markdown] tags=["subslide"]
# The explorer uses one feature and $\tau^2 = 0.01$. Its gray curves are five random functions, and
# its band extends two standard deviations to each side of the mean. With no records, it shows the
# prior.
#
# **Predict.** Where will the band become narrow as you add the eight records? What will it reveal
# about them if you then shorten the length scale to 0.3?

# %% tags=["subslide"]
from privlab.explorers import leave_one_out as explore

explore.possible_curves(rbf)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The band becomes narrow at each record, and the effect fades over a distance of about $\ell$. Far
# from all the records, the posterior is like the prior, with mean 0 and standard deviation 1. With
# a short length scale, the narrow places of the band show where the training records lie.
#
# {{reveal explorer.at(count=8, length_scale=0.3)}}
#
# </details>

# %% [markdown]
# ### The posterior with one record
#
# We now compute the mean $\mu$ and the variance $v$ that the explorer drew. We need one standard
# result about Gaussian variables, which we use without proof.

# %% [markdown] tags=["slide"]
# > **Theorem (Gaussian conditioning).** Let $F$ and $Y$ be jointly Gaussian, with
# > $\operatorname{Var}(Y) > 0$. After we observe $Y = y$, the variable $F$ is Gaussian with
# >
# > $$\text{mean} = \mathbb{E}[F] + \frac{\operatorname{Cov}(F, Y)}{\operatorname{Var}(Y)}\,\big(y - \mathbb{E}[Y]\big), \qquad \text{variance} = \operatorname{Var}(F) - \frac{\operatorname{Cov}(F, Y)^2}{\operatorname{Var}(Y)}.$$

# %% [markdown]
# Suppose that there is only one record, $(x_1, y_1)$, and call the query $x_*$. We take $F$ to be
# the value $f(x_*)$, and $Y$ to be the label $f(x_1) + \xi_1$. Both have expectation 0. The RBF
# kernel gives $\operatorname{Var}(F) = 1$, and the independent noise adds its variance to the
# label's, so $\operatorname{Var}(Y) = 1 + \tau^2$. The noise contributes nothing to the covariance,
# so $\operatorname{Cov}(F, Y) = k(x_1, x_*)$. The theorem then gives
#
# $$\mu = \frac{k(x_1, x_*)}{1 + \tau^2}\, y_1, \qquad v = 1 - \frac{k(x_1, x_*)^2}{1 + \tau^2}.$$
#
# We will use the following small example throughout the lesson.

# %% [markdown] tags=["subslide"]
# > **Example (Ben alone).** The only record is Ben's, with the label $y_1 = 1$, and the noise
# > variance is $\tau^2 = 0.25$. We query the model at Maria's features $x_2$, which are similar to
# > Ben's, with $k(x_1, x_2) = 0.75$. Then
# >
# > $$\mu = \frac{0.75}{1.25} \cdot 1 = 0.6, \qquad v = 1 - \frac{0.75^2}{1.25} = 0.55.$$
# >
# > Ben's record has moved the mean from 0 toward his label, and has lowered the variance from 1.

# %% [markdown]
# ### The posterior with many records
#
# With $n$ records, we observe a vector $y$ of labels. Their covariance matrix is $K + \tau^2 I$,
# where $I$ is the identity matrix, because the noise adds $\tau^2$ to each variance and changes no
# covariance. The conditioning theorem also holds for a vector $Y$, if we multiply by the inverse of
# this matrix instead of dividing by $\operatorname{Var}(Y)$.

# %% [markdown] tags=["slide"]
# > **Theorem (Posterior of a Gaussian process).** Let the vector $k_*$ hold the kernel values
# > $k(x_i, x_*)$ between the $n$ records and the query, and define
# >
# > $$A = (K + \tau^2 I)^{-1}, \qquad \alpha = A y.$$
# >
# > Under the posterior, $f(x_*)$ is Gaussian with the **predictive mean** $\mu$ and the
# > **predictive variance** $v$, where
# >
# > $$\mu = k_*^\top \alpha, \qquad v = k(x_*, x_*) - k_*^\top A\, k_*.$$

# %% [markdown]
# The entries of $\alpha$ are called the **dual coefficients**, and have nothing to do with the
# Rényi order of lesson 15. The mean is a sum with one term $k(x_i, x_*)\,\alpha_i$ for each record.
# The variance does not involve the labels at all, so it depends only on *where* the records lie.

# %% [markdown] tags=["subslide"]
# > **Example (Ben and Maria).** We add Maria's record, with the label $y_2 = -1$, so $y = (1, -1)$.
# >
# > $$K + \tau^2 I = \begin{pmatrix} 1.25 & 0.75 \\ 0.75 & 1.25 \end{pmatrix}, \qquad A = \begin{pmatrix} 1.25 & -0.75 \\ -0.75 & 1.25 \end{pmatrix}, \qquad \alpha = \begin{pmatrix} 2 \\ -2 \end{pmatrix}.$$
# >
# > You can verify $A$ by multiplying the two matrices. For the query $x_* = x_2$, we have
# > $k_* = (0.75, 1)$ and $A k_* = (0.1875, 0.6875)$. Therefore
# >
# > $$\mu = 0.75 \cdot 2 + 1 \cdot (-2) = -0.5, \qquad v = 1 - (0.75 \cdot 0.1875 + 1 \cdot 0.6875) \approx 0.172.$$

# %% [markdown]
# The function `predict` applies this theorem to several queries at once. The matrix `X` has one row
# of features for each record, and `noise` is $\tau^2$.


# %% tags=["subslide"]
def predict(X, y, queries, noise, length_scale):
    K = rbf(X, X, length_scale)
    A = np.linalg.inv(K + noise * np.eye(len(X)))
    alpha = A @ y
    k_star = rbf(X, queries, length_scale)  # shape (records, queries): each column is one k_*
    means = k_star.T @ alpha
    reductions = np.sum(k_star * (A @ k_star), axis=0)  # k_*ᵀ A k_* for each column
    variances = 1 - reductions  # the RBF kernel has k(x_*, x_*) = 1
    return means, variances


# %% [markdown]
# The next cell repeats both examples. We call the results **in** for the model with Maria, and
# **out** for the model without her. Notice that her record changes both the mean and the variance.

# %% tags=["exact"]
X_pair = np.array([[0.0], [0.7585]])  # at this distance, the kernel with ℓ = 1 is 0.75
y_pair = np.array([1.0, -1.0])  # Ben's label, and then Maria's
query = X_pair[[1]]  # Maria's features, as a matrix with one row

mean_out, v_out = predict(X_pair[:1], y_pair[:1], query, noise=0.25, length_scale=1)
mean_in, v_in = predict(X_pair, y_pair, query, noise=0.25, length_scale=1)
print(f"out (Ben alone):     mean {mean_out[0]:6.3f}   variance {v_out[0]:.3f}")
print(f"in (Ben and Maria):  mean {mean_in[0]:6.3f}   variance {v_in[0]:.3f}")

# %% tags=["check"]
from privlab import claim

claim(
    np.allclose(np.ravel([mean_out, v_out, mean_in, v_in]), [0.6, 0.55, -0.5, 0.172], atol=1e-3),
    "The code agrees with both examples.",
)

# %% [markdown]
# ## Leave-one-out distinguishability
#
# The attacker sees one prediction $o$. As in lesson 15, we write $P$ for its distribution with
# Maria and $Q$ for its distribution without her:
#
# $$P = \mathcal{N}(\mu_\text{in}, v_\text{in}), \qquad Q = \mathcal{N}(\mu_\text{out}, v_\text{out}).$$
#
# The records are fixed here, and $o$ is random only because training draws a random function. The
# next cells plot both densities for our example. The less they overlap, the more reliably the
# attacker can tell which of them produced $o$.

# %%
from scipy.stats import norm

from privlab.explorers import palette, use_course_style

use_course_style()
outputs = np.linspace(-2.5, 3.5, 301)
density_in = norm.pdf(outputs, loc=mean_in, scale=np.sqrt(v_in))
density_out = norm.pdf(outputs, loc=mean_out, scale=np.sqrt(v_out))

# %% tags=["slide"]
plt.plot(outputs, density_in, color=palette.MEMBER, label="P, with Maria (in)")
plt.plot(outputs, density_out, "--", color=palette.NON_MEMBER, label="Q, without Maria (out)")
plt.title("Maria's record shifts the distribution of the prediction and makes it narrower")
plt.xlabel("prediction o at Maria's features")
plt.ylabel("density")
plt.legend()
plt.show()

# %% [markdown]
# To express this difference as one number, we use the Kullback–Leibler (KL) divergence. It is 0 if
# the two distributions are equal, and positive otherwise.

# %% [markdown] tags=["subslide"]
# > **Definition (Leave-one-out distinguishability).** Fix a data set, one of its records and a
# > query. Let $P$ and $Q$ be the distributions of the prediction for that query when the model is
# > trained with and without that record. The record's **leave-one-out distinguishability** at the
# > query is the KL divergence
# >
# > $$\text{LOOD} = \text{KL}(Q \,\|\, P) = \mathbb{E}_{o \sim Q}\left[\ln \frac{Q(o)}{P(o)}\right].$$
# >
# > The expectation is over predictions $o$ of the model that was trained *without* the record.

# %% [markdown]
# A large LOOD means that the model without Maria tends to make predictions that would be much less
# likely with her. The order of the two distributions matters. Lesson 15 used
# $\text{KL}(P \,\|\, Q)$, the expected privacy loss, which is usually a different number. We follow
# the order in the code of Ye and colleagues, who introduced LOOD.
#
# For Gaussians, we can evaluate the expectation. The density of $\mathcal{N}(\mu, v)$ has the
# logarithm $-\frac{1}{2}\ln(2\pi v) - (o - \mu)^2/(2v)$. Subtracting this logarithm for $P$ from
# the one for $Q$ gives
#
# $$\ln \frac{Q(o)}{P(o)} = -\frac{1}{2} \ln \frac{v_\text{out}}{v_\text{in}} - \frac{(o - \mu_\text{out})^2}{2 v_\text{out}} + \frac{(o - \mu_\text{in})^2}{2 v_\text{in}}.$$
#
# When $o$ is drawn from $Q$, the square $(o - \mu_\text{out})^2$ has the expectation
# $v_\text{out}$. The expectation of any square is the variance plus the squared mean, so
# $(o - \mu_\text{in})^2$ has the expectation $v_\text{out} + (\mu_\text{out} - \mu_\text{in})^2$.
# We substitute both, and obtain
#
# $$\text{LOOD} = -\frac{1}{2} \ln \frac{v_\text{out}}{v_\text{in}} - \frac{1}{2} + \frac{v_\text{out} + (\mu_\text{out} - \mu_\text{in})^2}{2 v_\text{in}}.$$
#
# Finally, we collect the terms that contain only variances.

# %% [markdown] tags=["subslide"]
# > **Theorem (LOOD of Gaussian predictions).**
# >
# > $$\text{LOOD} = \underbrace{\frac{1}{2}\left[\frac{v_\text{out}}{v_\text{in}} - 1 - \ln \frac{v_\text{out}}{v_\text{in}}\right]}_{\text{variance term}} + \underbrace{\frac{(\mu_\text{in} - \mu_\text{out})^2}{2\, v_\text{in}}}_{\text{mean term}}.$$
#
# > **Example.** For Ben and Maria, $v_\text{out}/v_\text{in} = 0.55/0.172 \approx 3.2$, so the
# > variance term is $(3.2 - 1 - \ln 3.2)/2 \approx 0.52$. The means differ by 1.1, so the mean term
# > is $1.1^2/(2 \cdot 0.172) \approx 3.52$. Maria's LOOD at her own features is about 4.04.

# %% [markdown]
# The variance term is 0 if the two variances are equal, and the mean term is 0 if the two means are
# equal. In this lesson, we call a record **exposed** if its LOOD is large. (Lesson 10 used that
# word for a large gap between two means, whereas the LOOD also compares the variances.) The
# function `kl` computes the sum of the two terms.


# %% tags=["subslide", "exact"]
def kl(mean_out, v_out, mean_in, v_in):
    ratio = v_out / v_in
    variance_term = (ratio - 1 - np.log(ratio)) / 2
    mean_term = (mean_in - mean_out) ** 2 / (2 * v_in)
    return variance_term + mean_term


print(f"Maria's LOOD: {kl(mean_out, v_out, mean_in, v_in)[0]:.2f}")

# %% [markdown]
# What does such a number mean for an attack? By **Pinsker's inequality**, which we use without
# proof, an attack that sees only this one prediction has an advantage (TPR − FPR) of at most
# $\sqrt{\text{LOOD}/2}$. A LOOD of 0.02 thus limits the advantage to 0.1, although this bound still
# allows a TPR far above the FPR when both are small. From a LOOD of 2 upward, it rules out nothing.
#
# ### Comparing only the means
#
# A simpler measure is the **mean distance**, $\frac{1}{2}(\mu_\text{in} - \mu_\text{out})^2$, which
# ignores the variances. At someone else's features, it measures the **influence** of Maria's record
# on that person's prediction. At her own features, it measures the **memorization** of her record.
# However, it can mislead us about what an attacker learns, as the next explorer shows.

# %% [markdown] tags=["slide"]
# The explorer calls `predict` and `kl` with $\ell = 1$ and $\tau^2 = 0.01$. On the left are the two
# posteriors, as means with bands of two standard deviations. On the right are the LOOD and the mean
# distance at every query, each divided by its own maximum. You can drag Maria's star and the dotted
# line of the query.
#
# **Predict.** Move Maria to $x = 0.6$, next to the other records. Will the LOOD be largest when the
# query is also 0.6? Will the mean distance be largest there?

# %% tags=["subslide"]
explore.with_and_without(predict, kl)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The LOOD peaks at 0.6, but the mean distance peaks near 1.5. To reach Maria's label, the mean must
# rise steeply, and it continues to rise beyond her record. Near 1.5, however, both bands are wide
# and they overlap. At 0.6 the bands are narrow, so a smaller shift is much stronger evidence.
#
# {{reveal explorer.at(place=0.6, query=0.6)}}
#
# </details>

# %% [markdown]
# **Try it.** Now set both Maria's $x$ and the query to 5, and give her the label 0. The model
# predicted a mean of 0 there anyway, so the mean distance is practically 0, and yet the LOOD is
# about 48. The other records are too far away to matter, so $v_\text{out} \approx 1$, and the
# formula for one record gives $v_\text{in} \approx 1 - 1/1.01 = 1/101$. The variance term is
# therefore $(101 - 1 - \ln 101)/2 \approx 48$. With Maria, the prediction is usually between −0.2
# and 0.2, whereas without her it usually lies outside that interval.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - A Gaussian process is a distribution over functions, whose covariances are given by a kernel. We
#   train it by drawing one function from the posterior.
# - The prediction for a query is Gaussian. Its mean and variance follow from
#   $A = (K + \tau^2 I)^{-1}$, and its variance does not depend on the labels.
# - A record's LOOD at a query is $\text{KL}(Q \,\|\, P)$, where $Q$ and $P$ are the distributions
#   of the prediction without and with that record.
# - LOOD has a variance term and a mean term, so a record can be exposed even if it does not move
#   the mean.

# %% [markdown]
# **This is the place to take a break.** If you close the notebook, run the cells above again when
# you return.
#
# ---
#
# ## Second sitting: the leave-one-out identity
#
# The clinic wants every patient's LOOD, with that patient's own features as the query. With
# `predict`, it would have to invert one matrix for the model with all $n$ records, and another for
# each record that it leaves out. We will show that the first inverse, $A = (K + \tau^2 I)^{-1}$, is
# enough. Let Maria's record be number $i$, so that the query is $x_i$.

# %% [markdown] tags=["slide"]
# > **Definition (Leave-one-out prediction).** Given all the records except record $i$, the value
# > $f(x_i)$ has the **leave-one-out predictive mean** $\mu_\text{out}$ and the **leave-one-out
# > predictive variance** $v_\text{out}$. The **leave-one-out residual** is the error of that mean,
# >
# > $$r = y_i - \mu_\text{out}.$$
#
# > **Example.** From Ben's record alone, we found $\mu_\text{out} = 0.6$ and $v_\text{out} = 0.55$
# > at Maria's features. Her label is −1, so her residual is $r = -1 - 0.6 = -1.6$.

# %% [markdown]
# This residual is the label minus the prediction, so its sign is the opposite of that in lesson 14.
#
# ### The model without Maria
#
# The idea is to treat Maria's label as unknown, and to find its conditional distribution given the
# other labels. We can read this distribution from the joint density of all the labels, which
# contains $A$. We do so first for our example, and then in general.
#
# A Gaussian vector $y$ with mean 0 and covariance matrix $\Sigma$ has a density proportional to
# $\exp(-\frac{1}{2} y^\top \Sigma^{-1} y)$. The labels have $\Sigma = K + \tau^2 I$, whose inverse
# is $A$, so their density is proportional to $\exp(-\frac{1}{2} y^\top A y)$. In our example, $A$
# has 1.25 on its diagonal and −0.75 elsewhere, which gives
#
# $$y^\top A y = 1.25\, y_1^2 - 1.5\, y_1 y_2 + 1.25\, y_2^2.$$
#
# The next cells draw curves on which this expression, and hence the density, is constant. Knowing
# that Ben's label is 1 restricts us to the vertical line. The conditional density of Maria's label
# is the joint density along that line, rescaled so that it integrates to 1.

# %%
label_values = np.linspace(-3, 3, 121)
y_1, y_2 = np.meshgrid(label_values, label_values)  # all pairs of labels, each of shape (121, 121)
quadratic_form = 1.25 * y_1**2 - 1.5 * y_1 * y_2 + 1.25 * y_2**2

# %% tags=["subslide"]
plt.contour(y_1, y_2, quadratic_form, levels=[0.2, 0.8, 2, 4], colors=palette.BASELINE)
plt.axvline(1, color=palette.NON_MEMBER, label="Ben's label is 1")
plt.plot(1, 0.6, "o", color="black", label="highest density on the line")
plt.plot(1, -1, "*", color=palette.MEMBER, markersize=17, label="Maria's real label")
plt.title("The joint density of the two labels, which is highest at (0, 0)")
plt.xlabel("Ben's label")
plt.ylabel("Maria's label")
plt.legend(loc="upper left")
plt.show()

# %% [markdown] tags=["subslide"]
# > **Example (Maria's label, given Ben's).** We fix $y_1 = 1$, write $t$ for the unknown value of
# > Maria's label, and complete the square:
# >
# > $$y^\top A y = 1.25 - 1.5\, t + 1.25\, t^2 = 1.25\, (t - 0.6)^2 + \text{constant}.$$
# >
# > The constant only rescales the density, so the conditional density is proportional to
# >
# > $$\exp\left(-\frac{1.25\, (t - 0.6)^2}{2}\right) = \exp\left(-\frac{(t - 0.6)^2}{2 \cdot 0.8}\right).$$
# >
# > This is a Gaussian with mean 0.6 and variance 0.8. Subtracting the label's noise variance of
# > 0.25 leaves 0.55, so we have found $\mu_\text{out}$ and $v_\text{out}$ again, now from $A$.

# %% [markdown]
# The same calculation works for $n$ records, in four steps.
#
# **Step 1: collect the terms that contain Maria's label.** The expression $y^\top A y$ is the sum
# of $A_{jl}\, y_j y_l$ over all pairs $j, l$. We put $t$ in place of $y_i$. The pair $j = l = i$
# contributes $A_{ii} t^2$. Each other record $j$ contributes $A_{ij}\, t\, y_j$ twice, because $A$
# is symmetric. The remaining terms do not contain $t$, so
#
# $$y^\top A y = A_{ii}\, t^2 + 2 b t + \text{constant}, \qquad \text{where } b = \sum_{j \ne i} A_{ij}\, y_j.$$
#
# **Step 2: complete the square.** We have
#
# $$A_{ii}\, t^2 + 2 b t = A_{ii} \left(t + \frac{b}{A_{ii}}\right)^2 - \frac{b^2}{A_{ii}},$$
#
# and the last term is another constant. The conditional density of $t$ is therefore proportional to
# $\exp(-\frac{1}{2} A_{ii} (t + b/A_{ii})^2)$. A Gaussian density is proportional to
# $\exp(-\frac{1}{2}(t - \text{mean})^2/\text{variance})$, so the label has the mean $-b/A_{ii}$ and
# the variance $1/A_{ii}$.
#
# **Step 3: express the mean by the dual coefficients.** With Maria's real label $y_i$, row $i$ of
# $\alpha = Ay$ reads $\alpha_i = A_{ii}\, y_i + b$. Hence $-b = A_{ii}\, y_i - \alpha_i$, and the
# mean is $-b/A_{ii} = y_i - \alpha_i/A_{ii}$. Although $y_i$ appears in this formula, the mean does
# not depend on Maria's label, because $b$ does not contain it.
#
# **Step 4: remove the noise.** We have predicted the *label* $f(x_i) + \xi_i$, but we want
# $f(x_i)$. The noise $\xi_i$ has mean 0, and is independent of $f$ and of the other labels. The
# value $f(x_i)$ therefore has the same mean as the label, and a variance that is smaller by
# $\tau^2$.

# %% [markdown] tags=["slide"]
# > **Theorem (Leave-one-out identity).** Compute $A = (K + \tau^2 I)^{-1}$ and $\alpha = Ay$ from
# > all the records. For any fixed kernel, the Gaussian process without record $i$ has, at $x_i$,
# >
# > $$\mu_\text{out} = y_i - \frac{\alpha_i}{A_{ii}}, \qquad v_\text{out} = \frac{1}{A_{ii}} - \tau^2.$$
# >
# > The leave-one-out residual is thus $r = \alpha_i/A_{ii}$.
#
# > **Example.** Maria has $y_2 = -1$, $\alpha_2 = -2$ and $A_{22} = 1.25$. Then
# > $r = -2/1.25 = -1.6$, $\mu_\text{out} = -1 + 1.6 = 0.6$ and $v_\text{out} = 0.8 - 0.25 = 0.55$.

# %% [markdown]
# Some books use the name "predictive variance" for the variance of the label, $1/A_{ii}$. We always
# mean the variance of $f$, without the noise.
#
# ### The model with Maria
#
# For the model with all the records, we use the posterior theorem. At the query $x_i$, the vector
# $k_*$ is column $i$ of $K$. The mean is therefore entry $i$ of $KAy$, and the variance is diagonal
# entry $i$ of $K - KAK$. The other entries of that matrix are the posterior covariances between the
# values of $f$ at two records, which the last exercise will need.
#
# To simplify both expressions, we start from $(K + \tau^2 I) A = I$, which gives
# $KA = I - \tau^2 A$. Multiplying in the other order gives $AK = I - \tau^2 A$ too. Then
#
# $$KAy = y - \tau^2 \alpha, \qquad K - KAK = (I - KA)\,K = \tau^2 AK = \tau^2 I - \tau^4 A.$$

# %% [markdown] tags=["subslide"]
# > **Theorem (Prediction at a training record).** With all the records, at the query $x_i$,
# >
# > $$\mu_\text{in} = y_i - \tau^2 \alpha_i, \qquad v_\text{in} = \tau^2 - \tau^4 A_{ii}.$$
#
# > **Example.** For Maria, $\mu_\text{in} = -1 - 0.25 \cdot (-2) = -0.5$ and
# > $v_\text{in} = 0.25 - 0.0625 \cdot 1.25 \approx 0.172$, as we found in the first sitting.

# %% [markdown]
# ## The LOOD of 500 photos
#
# In place of patients' records, we use 500 photos of clothes, with the label −1 for a T-shirt and
# +1 for a shirt. The features are the 784 pixels. A public average photo has been subtracted from
# each photo, and the result has been scaled to the norm $\sqrt{784} = 28$. We choose a length scale
# of the same size, and invert one matrix.

# %%
from privlab import leave_one_out

task = leave_one_out.photo_task("shirts")
X = task.X  # shape (500, 784)
y = task.y
noise = 0.05  # τ²
length_scale = 28

K = rbf(X, X, length_scale)
A = np.linalg.inv(K + noise * np.eye(len(X)))
alpha = A @ y

# %% [markdown]
# The two theorems now give every photo's LOOD at its own features. Each array in the next cell has
# one entry for each photo.

# %% tags=["slide", "exact"]
A_diagonal = A.diagonal()
mean_out = y - alpha / A_diagonal
v_out = 1 / A_diagonal - noise
mean_in = y - noise * alpha
v_in = noise - noise**2 * A_diagonal

lood = kl(mean_out, v_out, mean_in, v_in)
print(f"LOOD: smallest {lood.min():.2f}   median {np.median(lood):.1f}   largest {lood.max():.0f}")

# %% tags=["subslide"]
bin_edges = np.geomspace(lood.min(), lood.max(), 40)
plt.hist(lood, bin_edges, color=palette.MEMBER)
plt.xscale("log")
plt.title("In the same model, some photos are far more exposed than others")
plt.xlabel("LOOD at the photo's own features (logarithmic axis)")
plt.ylabel("number of photos")
plt.show()

# %% [markdown]
# The largest LOOD is several hundred times the smallest. From now on, we call the photo with the
# largest LOOD Maria's. To test the identity, we compute her LOOD again by really refitting the
# model without her photo.


# %% tags=["exact"]
def lood_by_refitting(X_out, y_out, X_in, y_in, queries):
    mean_out, v_out = predict(X_out, y_out, queries, noise, length_scale)
    mean_in, v_in = predict(X_in, y_in, queries, noise, length_scale)
    return kl(mean_out, v_out, mean_in, v_in)


maria = lood.argmax()
X_others = np.delete(X, maria, axis=0)
y_others = np.delete(y, maria)
refitted = lood_by_refitting(X_others, y_others, X, y, queries=X[[maria]])[0]
print(f"by the identity: {lood[maria]:.3f}   by refitting: {refitted:.3f}")

# %% tags=["check"]
package = leave_one_out.lood(X, y, kernel=leave_one_out.RBF(length_scale), noise_variance=noise)
claim(lood.max() > 300 * lood.min(), "The largest LOOD is several hundred times the smallest.")
claim(np.isclose(refitted, lood[maria]), "Refitting gives the same LOOD as the identity.")
claim(np.allclose(package.kl, lood), "The package's function `lood` agrees for all the photos.")

# %% [markdown]
# ## What makes a LOOD large?
#
# To explain these differences, we rewrite the LOOD in terms of the residual $r$ and the variance
# $v_\text{out}$. It helps to put each of the two on a natural scale.

# %% [markdown] tags=["slide"]
# > **Definition (Relative variance and standardized residual).** A record's **relative
# > leave-one-out variance** $u$ and its **standardized leave-one-out residual** $z$ are
# >
# > $$u = \frac{v_\text{out}}{\tau^2}, \qquad z = \frac{r}{\sqrt{v_\text{out} + \tau^2}}.$$
# >
# > The number $u$ says how uncertain the model is without this record, so it is largest when no
# > other record is similar. The number $z$ says by how many standard deviations the label differs
# > from what the other records predict.

# %% [markdown]
# We start with the variance term of the LOOD. The two theorems can be written as
# $v_\text{out} = (1 - \tau^2 A_{ii})/A_{ii}$ and $v_\text{in} = \tau^2 (1 - \tau^2 A_{ii})$. We
# divide the first equation by the second, and use $1/A_{ii} = v_\text{out} + \tau^2$:
#
# $$\frac{v_\text{out}}{v_\text{in}} = \frac{1}{\tau^2 A_{ii}} = \frac{v_\text{out} + \tau^2}{\tau^2} = 1 + u.$$
#
# The variance term is therefore $\frac{1}{2}[u - \ln(1 + u)]$. For the mean term, we subtract the
# two means, and use $\alpha_i = A_{ii}\, r$:
#
# $$\mu_\text{in} - \mu_\text{out} = \frac{\alpha_i}{A_{ii}} - \tau^2 \alpha_i = (1 - \tau^2 A_{ii})\, r.$$
#
# We square this difference and divide by $v_\text{in}$, which cancels one factor
# $1 - \tau^2 A_{ii}$. The remaining factor equals $v_\text{out} A_{ii}$, so
#
# $$\frac{(\mu_\text{in} - \mu_\text{out})^2}{v_\text{in}} = \frac{(1 - \tau^2 A_{ii})\, r^2}{\tau^2} = \frac{v_\text{out}}{\tau^2} \cdot A_{ii}\, r^2 = \frac{v_\text{out}}{\tau^2} \cdot \frac{r^2}{v_\text{out} + \tau^2} = u z^2.$$

# %% [markdown] tags=["subslide"]
# > **Theorem (LOOD at the record itself).** In a Gaussian process, a record's LOOD at its own
# > features is
# >
# > $$\text{LOOD} = \tfrac{1}{2}\big[u - \ln(1 + u)\big] + \tfrac{1}{2}\, u z^2.$$
#
# > **Example.** With Ben, Maria had $u = 0.55/0.25 = 2.2$ and $z = -1.6/\sqrt{0.8} \approx -1.79$.
# > The two terms are again 0.52 and 3.52. If her label had been the predicted 0.6, then $z$ would
# > be 0, and only the 0.52 would remain.

# %% [markdown]
# A large $u$ is thus enough to expose a record, and an unexpected label increases the LOOD further.
# The effect of the label is multiplied by $u$, because a model that is already certain at $x_i$
# hardly responds to one more label there. The next cell computes $u$ and $z^2$ for the photos.

# %%
residual = y - mean_out
relative_variance = v_out / noise  # u
z_squared = residual**2 / (v_out + noise)

# %% tags=["check"]
doubled = relative_variance - np.log1p(relative_variance) + relative_variance * z_squared
claim(np.allclose(doubled / 2, lood), "The formula in u and z gives every photo's LOOD.")

# %% [markdown] tags=["slide"]
# The explorer starts with the ten photos that have the largest LOOD, and marks them in a plot of
# $z^2$ against $u$. Some are unusual garments, and others have a label that you might not have
# guessed.
#
# **Predict.** What will the ten photos with the smallest LOOD look like? Will they differ from the
# first ten mainly in $u$, or mainly in $z^2$?

# %% tags=["subslide"]
explore.exposed_photos(task, lood, relative_variance, z_squared)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Most of them are plain shirts with long sleeves. They resemble each other, so $u$ is small, and
# the other photos predict their labels well, so $z^2$ is almost 0. The median $u$ falls from 4.5 to
# 0.84, but the median $z^2$ falls from 13 to 0.04. On this data, the two groups thus differ mainly
# in their residuals.
#
# {{reveal explorer.at(first=491)}}
#
# </details>

# %% [markdown]
# ## Which query reveals most?
#
# We have queried each record at its own features, and we should ask whether the attacker could do
# better elsewhere. In the model, Maria's label is a noisy measurement of the single value $f(x_i)$.
# Her record therefore affects the prediction at another query only through the correlation of that
# prediction with $f(x_i)$, and no value is more strongly correlated with $f(x_i)$ than $f(x_i)$
# itself. "Going further" turns this argument into a proof.

# %% [markdown] tags=["slide"]
# > **Theorem (The best query).** Let the predictions be the values of a function drawn from a
# > Gaussian process's posterior, with no noise added to them. For any kernel, no query gives record
# > $i$ a larger LOOD than the query $x_i$.

# %% [markdown]
# We try four other sets of queries against Maria's photo. The first two each hold 200 copies of her
# photo, with Gaussian noise added to the pixels.

# %%
from privlab import lesson_seed

rng = np.random.default_rng(lesson_seed())
n_pixels = X.shape[1]
query_sets = {
    "her photo with weak noise": X[maria] + rng.normal(0, 0.1, (200, n_pixels)),
    "her photo with strong noise": X[maria] + rng.normal(0, 0.5, (200, n_pixels)),
    "the other training photos": X_others,
    "new photos": task.X_test,
}

# %% tags=["subslide"]
print("queries                      largest LOOD")
print(f"her own photo                {lood[maria]:12.1f}")
largest_lood = {}
for name, queries in query_sets.items():
    largest_lood[name] = lood_by_refitting(X_others, y_others, X, y, queries).max()
    print(f"{name:28} {largest_lood[name]:12.1f}")

# %% tags=["check"]
claim(max(largest_lood.values()) < lood[maria], "No query has a larger LOOD than her own photo.")
claim(
    largest_lood["her photo with weak noise"] > 2 * largest_lood["her photo with strong noise"],
    "The copies with weak noise reach a larger LOOD than those with strong noise.",
)

# %% [markdown]
# Notice that the LOOD is larger here for queries that are closer to Maria's photo. An attacker who
# can compute the LOOD, but does *not* know her photo, can search for the query that maximizes
# it. Lesson 20 reconstructs training photos in this way.
#
# ## LOOD is not a privacy guarantee
#
# Suppose that Maria visited the clinic twice, so that her record is in the data set twice. We
# compute the LOOD for leaving out one copy, and then for leaving out both.

# %% tags=["slide", "exact"]
X_twice = np.vstack([X, X[maria]])
y_twice = np.append(y, y[maria])
one_copy = lood_by_refitting(X, y, X_twice, y_twice, queries=X[[maria]])[0]
both_copies = lood_by_refitting(X_others, y_others, X_twice, y_twice, queries=X[[maria]])[0]

print(f"one visit, left out:       LOOD {lood[maria]:4.1f}")
print(f"two visits, one left out:  LOOD {one_copy:4.1f}")
print(f"two visits, both left out: LOOD {both_copies:4.1f}")

# %% tags=["check"]
claim(one_copy < lood[maria] / 5, "Each of the two copies has a much smaller LOOD than before.")
claim(both_copies > lood[maria], "The two copies together have a larger LOOD than before.")

# %% [markdown]
# When we leave out one copy, the model still learns from the other, so both the variance and the
# residual are smaller than before. Each copy now looks far safer, although Maria as a person
# is more exposed. An audit should therefore leave out all of one person's records together. The
# result is called **user-level LOOD**, and you will compute it in the last exercise.
#
# The experiment also shows that a record's LOOD changes when the other records change. This is the
# main difference between LOOD and differential privacy. Moreover, our LOOD describes one *random*
# function. If a service returns the exact predictive mean instead, then our attacker, who knows all
# the records, detects any change in that mean, however small the LOOD is.

# %% [markdown] tags=["subslide"]
# | | LOOD | Differential privacy |
# |---|---|---|
# | It is | a measurement | a guarantee |
# | It covers | one record in one data set | every pair of neighboring data sets |
# | The attacker sees | the predictions for the chosen queries | everything that the mechanism releases, which may include weights |
# | It gives | the expectation of $\ln(Q(o)/P(o))$ | a bound on how much one record changes the probability of any event |

# %% [markdown] tags=["slide"]
# ## Summary
#
# - For a Gaussian process, one matrix inverse gives every record's leave-one-out residual,
#   $\alpha_i/A_{ii}$, and its leave-one-out predictive variance, $1/A_{ii} - \tau^2$.
# - In this model, a record's LOOD at its own features is
#   $\frac{1}{2}[u - \ln(1 + u)] + \frac{1}{2} u z^2$. It grows with the relative variance $u$ and
#   with the size of the standardized residual $z$.
# - If the predictions are the values of one drawn function, with no added noise, then no query has
#   a larger LOOD than the record's own features.
# - LOOD measures one record among these particular other records, and is not a guarantee. Duplicate
#   records can each have a small LOOD while their owner is highly exposed.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import leave_one_out as exercises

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
# **Exercise 1. The influence of a record.** *Medium, about 15 minutes.*
#
# A Gaussian process has the predictive mean $k_*^\top A y$. The argument `A` is
# $(K + \tau^2 I)^{-1}$ for all the records, and `y` holds their labels. The matrix `k_star` has
# shape (records, queries), and each of its columns is the vector $k_*$ of one query. Return an
# array with the signed difference $\mu_\text{in} - \mu_\text{out}$ at each query, where "out" is
# the model without record `i`.
#
# You need not refit. Leaving out record $i$ gives the same means, at every query, as keeping it
# and replacing its label by its leave-one-out predictive mean $y_i - \alpha_i/A_{ii}$, where
# $\alpha = Ay$. The reason is that a label which equals its own prediction moves no mean.


# %%
def influence(A, y, k_star, i):
    ### BEGIN SOLUTION
    alpha = A @ y
    replaced_labels = y.copy()
    replaced_labels[i] = y[i] - alpha[i] / A[i, i]
    means_in = k_star.T @ alpha
    means_out = k_star.T @ A @ replaced_labels
    return means_in - means_out
    ### END SOLUTION


exercises.influence.check(influence)

# %% [markdown]
# **Exercise 2. Leave out a group of records.** *Medium, about 10 minutes.*
#
# The leave-one-out identity extends to a set $S$ of records that are left out together. Let
# $A = (K + \tau^2 I)^{-1}$ and $\alpha = Ay$. We write $\alpha_S$ for the entries of $\alpha$ that
# belong to $S$, and $A_{SS}$ for the square block of $A$ whose rows and columns both belong to $S$.
# Dividing by $A_{ii}$ becomes multiplying by the inverse of this block, so the residuals
# $y_S - \mu_\text{out}$ are the vector $(A_{SS})^{-1} \alpha_S$.
#
# The array `ids` holds the id of the person to whom each record belongs. Return the residuals of
# the records of `person` when all of them are left out, in the order in which they appear in `y`.
# The call `np.flatnonzero(ids == person)` gives their positions, and for an array `rows` of
# positions, `A[np.ix_(rows, rows)]` gives the block.


# %%
def group_residuals(A, y, ids, person):
    ### BEGIN SOLUTION
    alpha = A @ y
    rows = np.flatnonzero(ids == person)
    block = A[np.ix_(rows, rows)]
    return np.linalg.inv(block) @ alpha[rows]
    ### END SOLUTION


exercises.group_residuals.check(group_residuals)

# %% [markdown]
# **Exercise 3. The KL divergence for several predictions.** *Easy, about 10 minutes.*
#
# The values of one random function at $m$ queries are jointly Gaussian, with a vector of means and
# an $m \times m$ covariance matrix $V$. For $Q = \mathcal{N}(\mu_\text{out}, V_\text{out})$ and
# $P = \mathcal{N}(\mu_\text{in}, V_\text{in})$, with $d = \mu_\text{in} - \mu_\text{out}$,
#
# $$\text{KL}(Q \,\|\, P) = \tfrac{1}{2}\left[\operatorname{trace}(V_\text{in}^{-1} V_\text{out}) - m - \ln\det(V_\text{in}^{-1} V_\text{out})\right] + \tfrac{1}{2}\, d^\top V_\text{in}^{-1} d.$$
#
# The matrix product $V_\text{in}^{-1} V_\text{out}$ takes the place of the ratio of two variances.
# Return this divergence. NumPy provides `np.linalg.inv`, `np.linalg.det` for the determinant, and
# `np.trace` for the sum of the diagonal entries.


# %%
def joint_kl(mean_out, V_out, mean_in, V_in):
    ### BEGIN SOLUTION
    V_in_inverse = np.linalg.inv(V_in)
    ratio = V_in_inverse @ V_out
    shift = mean_in - mean_out
    variance_term = (np.trace(ratio) - len(shift) - np.log(np.linalg.det(ratio))) / 2
    mean_term = shift @ V_in_inverse @ shift / 2
    return variance_term + mean_term
    ### END SOLUTION


exercises.joint_kl.check(joint_kl)

# %% [markdown]
# **Exercise 4. Build a user-level audit.** *Hard, about 30 minutes.*
#
# A person's **user-level LOOD** compares the Gaussian process on all the records ("in") with the
# one that lacks all $m$ of that person's records ("out"). The attacker queries the features of
# those $m$ records, and sees the values of one drawn function $f$ there, without label noise.
#
# The argument `A` is $(K + \tau^2 I)^{-1}$ for all the records, `y` holds their labels, and `noise`
# is $\tau^2$. The array `ids` holds the owner of each record, as arbitrary integers in any
# order, and `np.unique(ids)` lists the people. Return a dictionary that maps each distinct id to
# that person's user-level LOOD, as one number. No two records have exactly the same features.
#
# With $\alpha = Ay$, the formulas for a single record are
#
# $$\mu_\text{in} = y_i - \tau^2\alpha_i, \quad v_\text{in} = \tau^2 - \tau^4 A_{ii}, \qquad \mu_\text{out} = y_i - \alpha_i/A_{ii}, \quad v_\text{out} = 1/A_{ii} - \tau^2.$$
#
# Work out what they become for a set $S$ of $m$ records, where each mean is a vector and each
# variance becomes a covariance matrix $V$. You may use that, given all the other labels, the
# *labels* in $S$ have the means $y_S - (A_{SS})^{-1}\alpha_S$ and the covariance matrix
# $(A_{SS})^{-1}$, where $A_{SS}$ is the block of $A$ with the rows and columns in $S$. With
# $d = \mu_\text{in} - \mu_\text{out}$, the result is
#
# $$\text{LOOD} = \tfrac{1}{2}\left[\operatorname{trace}(V_\text{in}^{-1} V_\text{out}) - m - \ln\det(V_\text{in}^{-1} V_\text{out})\right] + \tfrac{1}{2}\, d^\top V_\text{in}^{-1} d.$$
#
# The check refits the model without each person, and allows a relative error of 0.01%.


# %%
def user_level_lood(A, y, noise, ids):
    ### BEGIN SOLUTION
    alpha = A @ y
    lood_of_person = {}
    for person in np.unique(ids):
        rows = np.flatnonzero(ids == person)
        block = A[np.ix_(rows, rows)]
        identity = np.eye(len(rows))

        mean_in = y[rows] - noise * alpha[rows]
        V_in = noise * identity - noise**2 * block
        label_covariance = np.linalg.inv(block)  # in place of 1 / A_ii
        mean_out = y[rows] - label_covariance @ alpha[rows]
        V_out = label_covariance - noise * identity

        V_in_inverse = np.linalg.inv(V_in)
        ratio = V_in_inverse @ V_out
        shift = mean_in - mean_out
        log_determinant = np.linalg.slogdet(ratio)[1]  # ln det, computed without overflow
        variance_term = (np.trace(ratio) - len(rows) - log_determinant) / 2
        mean_term = shift @ V_in_inverse @ shift / 2
        lood_of_person[person] = variance_term + mean_term
    return lood_of_person
    ### END SOLUTION


exercises.user_level.check(user_level_lood)

# %% [markdown]
# The next cell invents 100 patients with one, two or four visits each. Every visit adds a record,
# which is a slightly noisy copy of the patient's photo.

# %%
n_visits = np.resize([1, 2, 4], 100)  # 1, 2, 4, 1, 2, 4, ... for the 100 patients
patient_ids = np.repeat(np.arange(100), n_visits)  # the owner of each record
n_records = len(patient_ids)
X_visits = X[patient_ids] + rng.normal(0, 0.1, (n_records, n_pixels))
y_visits = y[patient_ids]
K_visits = rbf(X_visits, X_visits, length_scale)
A_visits = np.linalg.inv(K_visits + noise * np.eye(n_records))

# %% [markdown]
# Once your function passes, the following cell audits this model twice: first with a separate id
# for every record, and then with the patients' ids. As the number of visits grows, what do you
# expect to happen to the median LOOD of a record, and to that of a patient?

# %%
if exercises.user_level.passed:
    by_record = user_level_lood(A_visits, y_visits, noise, np.arange(n_records))
    by_patient = user_level_lood(A_visits, y_visits, noise, patient_ids)
    record_median = {}
    patient_median = {}
    print("visits   LOOD of a record   LOOD of a patient")
    for count in (1, 2, 4):
        patients = np.flatnonzero(n_visits == count)
        records = np.flatnonzero(np.isin(patient_ids, patients))
        record_median[count] = np.median([by_record[record] for record in records])
        patient_median[count] = np.median([by_patient[patient] for patient in patients])
        print(f"{count:6} {record_median[count]:18.2f} {patient_median[count]:19.2f}")

# %% tags=["check"]
if exercises.user_level.passed:
    claim(
        record_median[4] < record_median[1] / 2 and patient_median[4] > 1.5 * patient_median[1],
        "With four visits instead of one, a record's LOOD is smaller and a patient's is larger.",
    )
    claim(
        patient_median[4] > 2 * 4 * record_median[4],
        "With four visits, a patient's LOOD is far more than four times that of a record.",
    )

# %% [markdown]
# <details><summary><b>What to expect</b></summary>
#
# The two medians move in opposite directions. With four visits, each record has a much smaller LOOD
# than the record of a patient with one visit, while the patient has a larger one. For near-copies
# like these, even the sum over the four records is far below the patient's LOOD. An audit of single
# records would therefore report the most exposed group of patients as the safest.
#
# </details>

# %% [markdown]
# **To discuss.** The clinic offers to delete the record of any patient whose LOOD is above 10. What
# happens to the LOOD of the remaining patient whose record was most similar to a deleted one?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Proof that the record is its own best query
#
# We start from the posterior without Maria, and add her record by the theorem on Gaussian
# conditioning. Under that posterior, $F = f(x_*)$ has the mean $\mu_\text{out}$ and the variance
# $v_\text{out}$, which now refer to any query $x_*$. Let $k_\text{out}$ be the covariance of
# $f(x_*)$ and $f(x_i)$ under the same posterior, which is also the covariance of $F$ with Maria's
# label $Y$. That label has the variance $1/A_{ii}$, and it differs from its mean by the residual
# $r$. The conditioning theorem gives the effect of adding one record:
#
# $$\mu_\text{in} - \mu_\text{out} = k_\text{out} A_{ii}\, r, \qquad v_\text{out} - v_\text{in} = k_\text{out}^2 A_{ii}.$$
#
# The mean thus moves in proportion to $k_\text{out}$, and the variance falls in proportion to
# $k_\text{out}^2$. For a query with $v_\text{out} > 0$, we define
# $u_* = v_\text{out}/v_\text{in} - 1$, which equals $k_\text{out}^2 A_{ii}/v_\text{in}$. Since
# $z^2 = A_{ii}\, r^2$, we have $(\mu_\text{in} - \mu_\text{out})^2/v_\text{in} = u_* z^2$, and so
#
# $$\text{LOOD} = \tfrac{1}{2}\big[u_* - \ln(1 + u_*)\big] + \tfrac{1}{2}\, u_* z^2.$$
#
# Both terms increase with $u_*$, and $z$ does not depend on the query. The best query therefore has
# the largest $u_*$, or equivalently the smallest value of
#
# $$\frac{v_\text{in}}{v_\text{out}} = 1 - A_{ii}\, \frac{k_\text{out}^2}{v_\text{out}}.$$
#
# By the Cauchy–Schwarz inequality, a squared covariance is at most the product of the two
# variances. Hence $k_\text{out}^2/v_\text{out}$ is at most the variance of $f(x_i)$ without Maria,
# and the query $x_* = x_i$ reaches this bound. ∎
#
# ### More than one query
#
# An attacker may send several queries to the same drawn function. The LOOD is then the KL
# divergence between the joint distributions of all the predictions, as in Exercise 3. We state
# without proof that more queries never lower it, and never raise it above the LOOD at the record's
# own features. (If the model drew a new function for each query, the LOODs of the queries would add
# up without limit.) The package computes the joint LOOD when we pass `queries`.

# %%
kernel = leave_one_out.RBF(length_scale)
noisy_copies = X[maria] + rng.normal(0, 0.3, (100, n_pixels))
fractions = []
print("noisy copies of her photo   fraction of the LOOD at her own photo")
for count in (1, 10, 100):
    queries = noisy_copies[:count]
    joint = leave_one_out.lood(X, y, kernel=kernel, noise_variance=noise, queries=queries)
    fractions.append(joint.kl[maria] / lood[maria])
    print(f"{count:25} {fractions[-1]:39.0%}")

# %% tags=["check"]
claim(
    fractions[0] < fractions[1] < fractions[2] < 1 and fractions[2] > 0.9,
    "Many noisy copies together come close to the LOOD at her own photo, but do not exceed it.",
)

# %% [markdown]
# Besides `kl`, the package's result has the fields `isolation` and `surprise`. These are its names
# for $u$ and $z^2$, with $u_*$ in place of $u$ if we pass a query.
#
# ### From the KL divergence to the best attack
#
# Pinsker's inequality bounds the advantage of an attack on one prediction by $\sqrt{\text{KL}/2}$,
# and the **Bretagnolle–Huber inequality** bounds it by $\sqrt{1 - e^{-\text{KL}}}$, which is always
# below 1. Both hold for either order of $P$ and $Q$, so we may use the smaller of the two
# divergences, and then the smaller of the two bounds.

# %%
reverse_kl = kl(mean_in, v_in, mean_out, v_out)  # KL(P ‖ Q) for each photo
smaller_kl = np.minimum(lood, reverse_kl)
pinsker_bound = np.sqrt(smaller_kl / 2)
bretagnolle_huber_bound = np.sqrt(1 - np.exp(-smaller_kl))
bound = np.minimum(pinsker_bound, bretagnolle_huber_bound)

# %% [markdown]
# We can compare this bound with the best attack. An attack's advantage is the integral of
# $P(o) - Q(o)$ over the predictions for which it flags the candidate. The advantage is therefore
# largest if the attack flags the candidate when $P(o) > Q(o)$, and we compute it on a fine grid.

# %% tags=["exact"]
outputs = np.linspace(-5, 5, 2001)
spacing = outputs[1] - outputs[0]
advantage = np.zeros(len(X))
for i in range(len(X)):
    density_in = norm.pdf(outputs, loc=mean_in[i], scale=np.sqrt(v_in[i]))
    density_out = norm.pdf(outputs, loc=mean_out[i], scale=np.sqrt(v_out[i]))
    flagged = density_in > density_out
    advantage[i] = np.sum(density_in[flagged] - density_out[flagged]) * spacing

print(f"median advantage {np.median(advantage):.2f}   median bound {np.median(bound):.2f}")

# %% tags=["check"]
claim(np.all(advantage <= bound), "For every photo, the best attack stays within the bound.")

# %% [markdown]
# ### A problem for pencil and paper
#
# Suppose that all $n$ records have exactly the same features, and that we use the RBF kernel. What
# is each record's relative leave-one-out variance $u$? You may use that several labels at the same
# input tell the model exactly as much as their average does.
#
# <details><summary><b>Solution</b></summary>
#
# The average of the other $n - 1$ labels acts as one record with the noise variance
# $\tau^2/(n - 1)$. The formula for one record, with a kernel value of 1, gives
#
# $$v_\text{out} = 1 - \frac{1}{1 + \tau^2/(n - 1)} = \frac{\tau^2}{n - 1 + \tau^2}, \qquad u = \frac{1}{n - 1 + \tau^2}.$$
#
# The result also holds for $n = 1$, where $v_\text{out}$ is the prior's variance of 1. With
# $\tau^2 = 0.05$, a record that is alone has $u = 20$, and a single duplicate lowers $u$ below 1.
#
# </details>
#
# ### The paper and this lesson
#
# Ye, Borovykh, Hayou and Shokri use Gaussian processes as a fast approximation of neural networks,
# which lesson 21 tests. For one record of the image data set CIFAR-10, they report 2 minutes on a
# GPU, against 3.5 hours of retraining. For a family of kernels, they prove that the gradient of the
# LOOD with respect to the query is zero at the record itself, and they leave open whether this
# is the global maximum. The proof that it is, for predictions without added noise, is this course's
# own.
#
# In their replies to reviewers, they say that the mean distance also has a local maximum at the
# record. We could not read their conditions. In our explorer with one feature, this holds when
# Maria is far from the other records, but not when she is next to them.

# %% [markdown]
# **At the paper's scale.** With 400 records of CIFAR-10, the identity took 0.01 s for all of
# them, while retraining small networks took 1.8 s for just one. With 2,000 records, the gradient of
# $\ln(v_\text{out}/v_\text{in})$ at the record itself was 0, up to rounding, as their theorem says.
# [All the results](claims.md#leave-one-out) are stored.

# %% [markdown]
# ### If you deploy models
#
# - Examine first the records that have no similar records, especially if their labels are also
#   unexpected.
# - Treat a model's predictive variance as information about where its training records lie.
# - Leave out whole people and not single records, because one person's records can hide each other.

# %% [markdown]
# ## Sources
#
# {{checked}} The formulas were also compared with models that were really refitted.
#
# - The photos: Xiao, Rasul and Vollgraf, *Fashion-MNIST*, 2017.
#
# **Read next**
#
# - Ye, Borovykh, Hayou and Shokri,
#   [Leave-one-out Distinguishability in Machine Learning](https://arxiv.org/abs/2309.17310), ICLR
#   2024. As you read, ask which of their results use the KL divergence and which use the mean
#   distance, and what each result assumes about the kernel.
# - Rasmussen and Williams, *Gaussian Processes for Machine Learning*, 2006. As you read about
#   regression, ask whether each variance is that of a label or that of the function's value.
#
# {{next}}
