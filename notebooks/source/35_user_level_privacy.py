# /// lesson
# part = "Unlearning and private training in practice"
# question = "How do you protect a person who has many records?"
# minutes = 100
# builds_on = ["17", "34"]
# lecture_minutes = 60
# show = """
#   the attack on the canary users. Raise the number of copies until the ROC curve enters the gray
#   region, and then change the privacy unit to the user.
# """
# misconception = """
#   that an ROC curve in the gray region always reveals a bug. The record-level trainer satisfies
#   its guarantee, which concerns one record and not one user.
# """
# discussion = """
#   it protects the data of one phone. By group privacy, a person with two phones is guaranteed
#   only 2ε and a larger δ, and the same problem affects a secret that occurs in the data of every
#   member of a family. The company should name the real privacy unit, and say which period of time
#   its ε covers, because repeated releases add up.
# """
# ///

# %% [markdown] tags=["slide"]
# # 35 · User-level privacy
#
# An app trains a model on its users' photos, and reports ε = 2. Maria has uploaded twenty photos of
# the same coat. The guarantee compares data sets that differ by one record, but if we remove one of
# her photos, nineteen remain. **How can the app protect all of her data together?** After this
# lesson you will be able to:
#
# - publish counts that protect whole users, even if the counted words are themselves secret;
# - show with canaries that an ε for one record can fail to protect a user;
# - train a model that protects whole users in two ways, and compare them;
# - say whom a guarantee in federated learning holds against.
#
# *{{time}} There are two sittings, which build on {{builds_on}}.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# Every record belongs to exactly one **user**, and the app knows to which one. In this lesson, $D$
# contains all of Maria's records and $D'$ contains none of them.
#
# | The attacker | |
# |---|---|
# | **knows** | the app's algorithm, all of Maria's records, and possibly everyone else's records |
# | **can** | read the published counts and weights, but not the app's random numbers |
# | **wants** | to decide whether Maria took part at all |

# %% [markdown]
# ## What a guarantee for one record says about a user
#
# The definition of DP leaves us free to choose how two neighboring data sets differ. What we add or
# remove is called the **privacy unit**, or the unit of privacy.

# %% [markdown] tags=["slide"]
# > **Definition (User-level DP).** A mechanism $M$ is (ε, δ)-DP at the **user level** if, for every
# > event $S$,
# >
# > $$\Pr[M(D) \in S] \le e^{\varepsilon} \Pr[M(D') \in S] + \delta$$
# >
# > holds, in both orders, whenever $D$ and $D'$ differ by adding or removing all the records of one
# > user, however many there are.
#
# The guarantee of lessons 12 and 14, whose privacy unit is one record, is **record-level DP**.

# %% [markdown]
# Suppose that a mechanism is $(\varepsilon_0, \delta_0)$-DP at the record level, and that Maria has
# $k$ records. We can get from $D'$ to $D$ by adding her records one at a time. Let $p_j$ be the
# probability of an event $S$ after we have added $j$ of them. Each addition gives
# $p_j \le e^{\varepsilon_0} p_{j-1} + \delta_0$, so two additions give
#
# $$p_2 \le e^{\varepsilon_0} \left(e^{\varepsilon_0} p_0 + \delta_0\right) + \delta_0 = e^{2\varepsilon_0} p_0 + \delta_0 \left(1 + e^{\varepsilon_0}\right).$$
#
# Every further addition multiplies the whole bound by $e^{\varepsilon_0}$ and adds another
# $\delta_0$. The same argument works for removing records, which extends lesson 12's theorem on
# group privacy to approximate DP.

# %% [markdown] tags=["subslide"]
# > **Theorem (Group privacy).** A mechanism that is $(\varepsilon_0, \delta_0)$-DP at the record
# > level protects any group of at most $k$ records with
# >
# > $$\varepsilon = k\varepsilon_0, \qquad \delta = \delta_0 \left(1 + e^{\varepsilon_0} + \dots + e^{(k-1)\varepsilon_0}\right).$$
#
# > **Example.** Let $\varepsilon_0 = 2$ and $\delta_0 = 10^{-5}$. A user with two photos gets ε = 4
# > and $\delta = 10^{-5} (1 + 7.4) = 8.4 \times 10^{-5}$. Maria's twenty photos get ε = 40, and
# > the last term of her δ is $10^{-5} e^{38}$, which is far above 1. No probability exceeds 1, so
# > the theorem guarantees her nothing.

# %% [markdown]
# To give every user the same guarantee, we must limit how much one user can affect the result. We
# do this first for counts, where we can calculate everything by hand, and in the second sitting for
# training.
#
# ## Bounding a user's contribution to a histogram
#
# The app wants to publish a histogram of the words that people type into its search box, with one
# count for each word. Each typed word is a record. A user can type any number of words, so the
# sensitivity of this histogram is infinite at the user level. We therefore discard some records
# before we count.

# %% [markdown] tags=["slide"]
# > **Definition (Contribution bounding).** Fix a **cap** $k$ without looking at the data. Remove
# > the repeats from each user's words, and keep at most $k$ of her different words, chosen without
# > looking at other users. A word's **count** is the number of users for whom it was kept.
#
# > **Example.** Let $k = 2$, and suppose that a random choice keeps Maria's "coat" and "scarf".
# >
# > | User | Typed | Kept |
# > |---|---|---|
# > | Ana | coat, bag | coat, bag |
# > | Omar | coat | coat |
# > | Maria | coat, coat, coat, bag, scarf | coat, scarf |
# >
# > The counts of (bag, coat, scarf) are (1, 3, 1) with Maria and (1, 2, 0) without her.

# %% [markdown]
# The function `count_users` implements the definition. Its random choice may differ from the
# example's, but the counts always add up to 5, because Maria contributes only two words.

# %% tags=["subslide"]
import matplotlib.pyplot as plt
import numpy as np

from privlab import datasets, dp, lesson_seed


def count_users(typed, cap, rng):
    counts = {}
    for words in typed:  # one list of words for each user
        different = sorted(set(words))
        random_order = rng.permutation(len(different))
        for place in random_order[:cap]:
            word = different[place]
            counts[word] = counts.get(word, 0) + 1
    return counts


# %%
rng = np.random.default_rng(lesson_seed())
typed = [["coat", "bag"], ["coat"], ["coat", "coat", "coat", "bag", "scarf"]]
print(count_users(typed, cap=2, rng=rng))

# %% [markdown]
# Maria now changes at most $k$ counts, each by 1. She changes nothing else, because the other
# users' choices do not depend on her. This would fail if we preferred the words that are most
# popular among *all* users. By breaking a tie between two words, Maria could then change which of
# them is kept for thousands of other users.
#
# Suppose for now that we have a public list of words, and that we add independent Laplace noise of
# scale $b$ to the count of every word on it, even if that count is 0. By lesson 12, changing one
# count by 1 changes the density of its noisy value by a factor of at most $e^{1/b}$. The density of
# the whole output is the product of the words' densities, and at most $k$ of these change. The
# total factor is therefore at most $(e^{1/b})^k = e^{k/b}$, which equals $e^\varepsilon$ for
# $b = k/\varepsilon$. This bound holds for every outcome of the random choices of words, so it also
# holds on average over them.

# %% [markdown] tags=["slide"]
# > **Theorem (Histogram of a public list).** Bound each user's contribution with the cap $k$, and
# > add independent Laplace noise of scale $b = k/\varepsilon$ to the count of every word on a list
# > that does not depend on the data. These noisy counts are ε-DP at the user level.
#
# The cap has the same role as a clipping norm. A small cap discards many words and so biases the
# counts, whereas a large cap needs more noise.

# %% [markdown]
# ## When the words themselves are secret
#
# The app would also like to discover new words, which are on no public list. It is tempting to
# publish a noisy count for every word that occurs in the data. In our example, however, "scarf"
# would then appear with probability 1 when it is kept for Maria, and with probability 0 without
# her. The word itself reveals her, whatever noise its count has, and it could be her password.
#
# The remedy is to publish a word only if its noisy count exceeds a threshold $\tau$. We call a word
# *unique* to Maria if it was kept for her and for nobody else. Without her, such a word has no
# count and cannot appear, so no factor $e^\varepsilon$ covers it. We will choose $\tau$ so that the
# probability of publishing any of her unique words is at most δ.
#
# **Step 1: the tail of the noise.** Laplace noise $Z$ has the density $\frac{1}{2b} e^{-|z|/b}$.
# For $t \ge 0$, integrating this density gives
#
# $$\Pr[Z > t] = \int_t^\infty \frac{1}{2b} e^{-z/b} \, dz = \frac{1}{2} e^{-t/b}.$$
#
# The density is symmetric, so $\Pr[Z < -t]$ has the same value.
#
# **Step 2: one unique word.** Its count is 1, so it is published if $1 + Z > \tau$. For
# $\tau \ge 1$, Step 1 with $t = \tau - 1$ gives the probability $\frac{1}{2} e^{-(\tau - 1)/b}$.
#
# **Step 3: all her unique words.** Maria has at most $k$ of them. The probability that at least one
# of several events occurs is at most the sum of their probabilities, which is called the **union
# bound**. We therefore allow each word a probability of $\delta/k$, and solve for $\tau$:
#
# $$\frac{1}{2} e^{-(\tau - 1)/b} = \frac{\delta}{k} \quad\Longleftrightarrow\quad \frac{\tau - 1}{b} = \ln \frac{k}{2\delta} \quad\Longleftrightarrow\quad \tau = 1 + b \ln \frac{k}{2\delta}.$$
#
# The remaining words occur both with and without Maria. For this pair of data sets they act like a
# public list, so their noisy counts are protected with ε, and comparing those with $\tau$ is
# post-processing. "Going further" combines these two parts into a proof.

# %% [markdown] tags=["slide"]
# > **Theorem (Thresholded histogram).** Let $0 < \delta \le k/2$, and bound each user's
# > contribution with the cap $k$. Add independent Laplace noise of scale $b = k/\varepsilon$ to the
# > count of every word that was kept for at least one user. Publish, in alphabetical order, the
# > words whose noisy counts exceed
# >
# > $$\tau = 1 + b \ln \frac{k}{2\delta},$$
# >
# > together with those noisy counts. This mechanism is (ε, δ)-DP at the user level.

# %% [markdown] tags=["subslide"]
# > **Example.** Let $k = 2$, ε = 1 and $\delta = 10^{-5}$. Then $b = 2$ and
# > $\tau = 1 + 2 \ln 10^5 \approx 24$.
# >
# > | Count | Published if | Probability |
# > |---|---|---|
# > | 1 | $Z > 23$ | $\frac{1}{2} e^{-23/2} \approx 0.000005$, which is $\delta/2$ |
# > | 20 | $Z > 4$ | $\frac{1}{2} e^{-4/2} \approx 0.07$ |
# > | 30 | $Z > -6$ | $1 - \frac{1}{2} e^{-6/2} \approx 0.975$ |

# %% [markdown]
# The next cell releases four counts with these settings. The word with a count of 300 will appear,
# and the one with a count of 1 almost certainly will not.

# %% tags=["subslide"]
cap = 2
epsilon = 1
delta = 1e-5
scale = cap / epsilon
threshold = 1 + scale * np.log(cap / (2 * delta))

example_counts = {"coat": 300, "scarf": 1, "bag": 30, "hat": 20}
for word in sorted(example_counts):
    noisy_count = example_counts[word] + rng.laplace(0, scale)
    if noisy_count > threshold:
        print(f"{word}: {noisy_count:.1f}")

# %% [markdown]
# The following plot shows the probability of publication for every count up to 40. Notice the price
# of having no public list: a word that a dozen users type is almost always lost.

# %%
from scipy.stats import laplace

from privlab.explorers import palette, use_course_style

use_course_style()
true_counts = np.arange(1, 41)
publication_probability = laplace.sf(threshold - true_counts, scale=scale)  # Pr[Z > τ − count]

# %% tags=["subslide"]
plt.plot(true_counts, publication_probability, "o-", color=palette.DEFENSE, markersize=4)
plt.axvline(threshold, color=palette.BASELINE, linestyle=":", label="threshold τ ≈ 24")
plt.title("Rare words are almost never published (k = 2, ε = 1, δ = 0.00001)")
plt.xlabel("count of the word before noise")
plt.ylabel("probability of publication")
plt.legend()
plt.show()

# %% tags=["check"]
from privlab import claim

claim(
    np.allclose(publication_probability[[0, 19, 29]], [delta / cap, 0.067, 0.975], rtol=0.01),
    "SciPy's Laplace distribution gives the three probabilities of the example.",
)
claim(publication_probability[11] < 0.01, "A count of 12 is published in under 1% of releases.")

# %% [markdown]
# Three details of the theorem are easy to get wrong in code.
#
# - **Only the noisy count decides.** If we also required a true count of at least 30, then one user
#   could raise a word's probability of publication from 0 to 0.975.
# - **The count that we test is the count that we publish.** Drawing new noise for the published
#   value would be a second release, which our ε does not cover.
# - **The order is published too.** A Python dictionary remembers the order in which its words
#   arrived, and Maria can change that order. Sorting by the true counts also uses the data without
#   noise, so we sort alphabetically.

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - Under user-level DP, neighbors differ by all the records of one user.
# - By group privacy, a record-level $\varepsilon_0$ protects $k$ records with $k\varepsilon_0$, and
#   with a δ that grows exponentially in $k$.
# - If each user counts once for at most $k$ words, chosen without looking at other users, then
#   Laplace noise of scale $k/\varepsilon$ makes the counts of a public list ε-DP for users.
# - Without a public list, we add a threshold on the noisy counts, which each of a user's unique
#   words exceeds with probability at most $\delta/k$. The guarantee is then (ε, δ)-DP, not ε-DP.

# %% [markdown]
# **This is the place to take a break.** You can already do Exercises 2 and 3, if you first run the
# notebook's first code cell under "Check yourself", which loads their checks. If you close the
# notebook, run the cells above again when you return.
#
# ---
#
# ## Second sitting: training with user-level DP
#
# The guarantee of DP-SGD rests on two facts about each record: it is sampled independently of the
# others, and it moves the clipped sum by at most $C$. We can make both facts true of each user
# instead. From now on, every guarantee that we report has $\delta = 10^{-5}$.

# %% [markdown] tags=["slide"]
# > **Definition (User-level DP-SGD).** Start from weights that do not depend on the data, and
# > repeat the following $T$ times.
# >
# > 1. **Sample** each *user* independently with probability $q$.
# > 2. **Clip** each sampled user's **contribution**, which is the mean of her records' gradients,
# >    to a norm of at most $C$, and sum the results.
# > 3. **Add noise** of standard deviation $\sigma C$ to each entry of the sum.
# > 4. **Update** the weights by subtracting the noisy sum, multiplied by a public constant.

# %% [markdown] tags=["subslide"]
# > **Example.** Let $C = 1$ and $q = 0.2$, and let each of Maria's 20 photos have the gradient
# > $(3, 4)$, whose norm is 5.
# >
# > *Record-level DP-SGD* clips each gradient to $(0.6, 0.8)$. A batch contains
# > $20 \times 0.2 = 4$ of her photos on average, which move the sum by a distance of 4, and at
# > worst she moves it by 20. The noise was chosen to hide a distance of 1.
# >
# > *User-level DP-SGD* samples Maria with probability 0.2. It then clips her mean gradient $(3, 4)$
# > once, so she moves the sum by 1, as she would with a single photo.

# %% [markdown]
# To prove the guarantee, we regard all of a user's records together as one large record, whose
# "gradient" is her contribution. Adding a user is then the same as adding one such record. Lesson
# 14 never used that the clipped vector is really a gradient, so its theorem applies unchanged.

# %% [markdown] tags=["slide"]
# > **Theorem (Privacy of user-level DP-SGD).** Let ε be the accountant's result for $\sigma$, $q$,
# > $T$ and δ. The weights of all $T$ steps together are (ε, δ)-DP for adding or removing one user,
# > under these conditions:
# >
# > 1. All settings are fixed without looking at the private data.
# > 2. Each user has one contribution per step, which depends only on her own records, the weights
# >    and public information.
# > 3. The *users* are drawn by Poisson sampling.
# > 4. The samples and the noise are drawn afresh at each step, and remain secret and unpredictable.

# %% [markdown]
# Condition 3 fails if we sample records and then group them by user. Maria would be in the batch
# whenever at least one of her 20 photos is, which has probability $1 - 0.8^{20} \approx 0.99$,
# although the accountant was told 0.2.
#
# ### The data and the trainer
#
# We use lesson 34's 8,000 private photos and its feature extractor, which is fitted on public
# photos. As that lesson requires, the extractor does not use the generator that draws our noise.
# We seed that generator, and we chose our settings by trying them on the same photos. This violates
# conditions 4 and 1, and is acceptable only because we will release none of these models.

# %%
data = datasets.load("fashion_bytes")
photos = data.X.reshape(-1, 28, 28) / np.float32(255)
y = data.y
del data  # to save memory

public = slice(8000, 10_000)
test = slice(10_000, 12_000)
extractor = datasets.PatchFeatures(random_state=2011).fit(photos[public])
X = extractor.transform(photos)  # shape (12000, 100); each row has norm 3

# %% [markdown]
# These photos have no owners, so we divide them among invented users. We draw each user's number of
# photos from a Zipf distribution, in which small numbers are common and large ones are rare. Our
# app accepts at most 100 photos from each user, and this limit is public.

# %%
users = []  # one pair (features, labels) for each user
start = 0
while start < 8000:
    size = min(rng.zipf(1.8), 100)
    end = min(start + size, 8000)
    users.append((X[start:end], y[start:end]))
    start = end

sizes = np.array([len(y_user) for _, y_user in users])
print(f"{len(users):,} users, of whom {np.mean(sizes <= 2):.0%} have one or two photos")
print(f"the largest number of photos is {sizes.max()}")

# %% [markdown]
# Our model is softmax regression, with a weight matrix $W$ of shape 100 × 10. By lesson 14, a
# record's gradient is the outer product of its features and its score gradient, which is the
# vector of predicted probabilities minus the one-hot label. One matrix product adds up these outer
# products for all of a user's records.

# %%
from scipy.special import softmax

one_hot = np.eye(10)  # row y is the one-hot vector of the label y


def mean_gradient(W, X_user, y_user):
    probabilities = softmax(X_user @ W, axis=1)  # shape (records, 10)
    score_gradients = probabilities - one_hot[y_user]
    return X_user.T @ score_gradients / len(y_user)  # the same shape as W


# %% [markdown]
# We clip a contribution as one long vector. If it contained `nan` or infinity, it would spoil the
# whole sum and so reveal its user, which is why we replace such a contribution by zero.


# %%
def clip_contribution(contribution, C):
    norm = np.linalg.norm(contribution)
    if not np.isfinite(norm):
        return np.zeros_like(contribution)
    return contribution / max(1, norm / C)


# %% [markdown]
# The trainer follows the four steps of the definition, with the $\sigma$ that `dp.calibrate_noise`
# finds for our budget. In place of lesson 14's factor $\eta/B$, it multiplies the noisy sum by
# $0.04/(\sigma C)$. Each step then adds noise of standard deviation 0.04 to every weight, and a
# larger $\sigma$ shortens the useful part of the step.

# %% tags=["subslide"]
q = 0.2
T = 40


def train_by_user(users, epsilon, contribute=mean_gradient, C=0.5):
    sigma = dp.calibrate_noise(epsilon=epsilon, sample_rate=q, steps=T, delta=1e-5)
    W = np.zeros((100, 10))
    for _ in range(T):
        is_included = rng.random(len(users)) < q
        total = np.zeros_like(W)
        for user in np.flatnonzero(is_included):
            X_user, y_user = users[user]
            total += clip_contribution(contribute(W, X_user, y_user), C)
        noisy_sum = total + rng.normal(0, sigma * C, W.shape)
        W -= 0.04 / (sigma * C) * noisy_sum
    return W


# %% [markdown]
# For comparison, `train_by_record` pools everyone's records and runs the library's record-level
# DP-SGD, which has $C = 1$. It uses the same $q$ and $T$, and its learning rate makes
# $\eta/B = 0.04/\sigma$. The argument `public_size` is the public estimate of the number of
# records.


# %%
def train_by_record(users, epsilon, delta=1e-5, public_size=8000):
    X_pooled = np.concatenate([X_user for X_user, _ in users])
    y_pooled = np.concatenate([y_user for _, y_user in users])
    sigma = dp.calibrate_noise(epsilon=epsilon, sample_rate=q, steps=T, delta=delta)
    B = round(q * public_size)
    model = dp.DPSGDClassifier(noise_multiplier=sigma, batch_size=B, epochs=round(q * T))
    model.set_params(optimizer="sgd", learning_rate=0.04 * B / sigma, random_state=rng)
    model.set_params(classes=range(10), public_size=public_size)
    return model.fit(X_pooled, y_pooled)


# %% [markdown] tags=["slide"]
# ## Attacking a user with many records
#
# Group privacy gave Maria no guarantee, but that does not yet show that an attack can find her. We
# test this with 200 canaries, each of which is a member with probability 1/2, as in lesson 17.
#
# Each canary is now a *user* who uploads several copies of one record. That record has a random
# label, and random features with the same norm as a real photo's.

# %%
canary_X = rng.normal(size=(200, 100))
canary_X *= 3 / np.linalg.norm(canary_X, axis=1, keepdims=True)
canary_y = rng.integers(10, size=200)
is_member = rng.random(200) < 0.5


def canary_users(copies):
    members = []
    for canary in np.flatnonzero(is_member):
        repeated = [canary] * copies
        members.append((canary_X[repeated], canary_y[repeated]))
    return members


# %% [markdown]
# Training on a canary raises the logit of its label. The attacker therefore measures the canary's
# **margin**, which is that logit minus the mean of all ten logits.
#
# Some canaries have a high margin even as non-members, because they happen to resemble real photos
# of their class. To correct for this, the attacker trains a **reference model** on the other users'
# records, which she knows, without any canaries. The two models' margins may differ in scale, so
# she fits a straight line that predicts the victim's margins from the reference margins. A canary's
# score is its margin minus this prediction. For example, a margin of 1.5 where the line predicts
# 0.5 gives a score of 1.


# %%
def margins(logits):  # logits has shape (200, 10)
    label_logits = logits[np.arange(200), canary_y]
    return label_logits - logits.mean(axis=1)


reference_W = train_by_user(users, epsilon=8)  # a large ε, for little noise
reference_margins = margins(canary_X @ reference_W)


def attack_scores(logits):
    victim_margins = margins(logits)
    slope, intercept = np.polyfit(reference_margins, victim_margins, deg=1)
    predicted_margins = slope * reference_margins + intercept
    return victim_margins - predicted_margins


# %% [markdown]
# We attack both trainers at ε = 2, with 1 to 20 copies of each canary's record.

# %%
scores = {}
for copies in (1, 2, 5, 10, 20):
    everyone = users + canary_users(copies)
    record_model = train_by_record(everyone, epsilon=2)
    user_W = train_by_user(everyone, epsilon=2)
    scores["record", copies] = attack_scores(record_model.logits(canary_X))
    scores["user", copies] = attack_scores(canary_X @ user_W)

# %% [markdown] tags=["slide"]
# The left panel shows the attack's ROC curve, and the right panel traces its AUC. If ε = 2 held for
# users, no attack could enter the gray region, although a curve that is measured on only 200
# canaries can cross its edge slightly by chance.
#
# **Predict.** With the record as the privacy unit, will 20 copies bring the curve into the gray
# region? If so, does the trainer have a bug?

# %% tags=["subslide"]
from privlab.explorers import user_level_privacy as explore

explore.copies(scores, is_member, epsilon=2)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# Yes. The AUC grows with the number of copies, and at 20 copies the curve lies well inside the gray
# region at small FPRs. The trainer has no bug, because its ε = 2 concerns one record. For a user
# with 20 records, that implies no useful guarantee, and this attack shows that a user with 20
# copies of an unusual record really can be detected.
#
# {{reveal explorer.at(unit="record", copies=20)}}
#
# </details>

# %% [markdown]
# Now change the privacy unit to the user. The copies no longer help the attacker, because the mean
# gradient of 20 copies equals the gradient of one, and it is clipped once. The small differences
# that remain come from each run's sampling and noise.

# %% tags=["check"]
from sklearn.metrics import roc_auc_score

user_aucs = [roc_auc_score(is_member, scores["user", copies]) for copies in (1, 2, 5, 10, 20)]
claim(max(user_aucs) < 0.7, "Against user-level DP-SGD, the AUC stays below 0.7 up to 20 copies.")

# %% [markdown]
# ## A second method: a cap and group privacy
#
# If we cannot change the trainer, we can bound the contributions as we did for the histogram. We
# keep at most $k$ records of each user, chosen without looking at other users, so that adding a
# user adds at most $k$ records. We then solve the two equations of group privacy for the
# record-level parameters that give a user (ε, δ).

# %% [markdown] tags=["slide"]
# > **Theorem (Capping with group privacy).** Keep at most $k$ records of each user, chosen without
# > looking at other users, where $k$ is fixed in advance. Training on these records is (ε, δ)-DP at
# > the user level if it is $(\varepsilon_0, \delta_0)$-DP at the record level, with
# >
# > $$\varepsilon_0 = \frac{\varepsilon}{k}, \qquad \delta_0 = \frac{\delta}{1 + e^{\varepsilon_0} + \dots + e^{(k-1)\varepsilon_0}}.$$
#
# > **Example.** For ε = 2 and $k = 4$, we need $\varepsilon_0 = 0.5$. The denominator is
# > $1 + 1.65 + 2.72 + 4.48 = 9.85$, so $\delta = 10^{-5}$ requires $\delta_0 \approx 10^{-6}$.

# %% [markdown]
# The cap must not be read from the data. If we used the largest user's number of records, then
# removing that user could change the amount of noise, and so reveal her.


# %%
def train_by_group_privacy(capped_users, cap, epsilon, public_size):
    record_epsilon = epsilon / cap
    denominator = np.exp(record_epsilon * np.arange(cap)).sum()
    record_delta = 1e-5 / denominator
    return train_by_record(capped_users, record_epsilon, record_delta, public_size)


# %% [markdown]
# We give both methods the same capped data and the same user-level budget. Each cap comes with a
# rough estimate of the number of records that it keeps, which we fix beforehand.

# %%
public_sizes = {1: 1400, 4: 3000, 16: 5000, 100: 8000}  # for each cap
accuracy = {}
for cap, public_size in public_sizes.items():
    capped_users = [(X_user[:cap], y_user[:cap]) for X_user, y_user in users]
    for epsilon in (2, 8):
        group_model = train_by_group_privacy(capped_users, cap, epsilon, public_size)
        group_accuracy = group_model.score(X[test], y[test])
        user_W = train_by_user(capped_users, epsilon)
        predictions = np.argmax(X[test] @ user_W, axis=1)
        user_accuracy = np.mean(predictions == y[test])
        accuracy[epsilon, cap] = (user_accuracy, group_accuracy)

# %% [markdown] tags=["slide"]
# The left panel shows which records the cap keeps. On the right, the accuracy with group privacy
# falls as the cap rises, because $\varepsilon_0 = \varepsilon/k$ requires more and more noise,
# although most users have only one or two records.
#
# **Predict.** As you raise the cap, will the accuracy of user-level DP-SGD fall too?

# %% tags=["subslide"]
explore.capping(accuracy, sizes)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# No, it rises slightly. With a cap of 1, every user is one record, so the two methods are almost
# the same. With a larger cap, user-level DP-SGD needs no additional noise, and the mean of several
# gradients is a better estimate of the right direction than one gradient is. This method needs no
# cap at all, because clipping already bounds each user's contribution.
#
# {{reveal explorer.at(epsilon=2, cap=100)}}
#
# </details>

# %% [markdown]
# This comparison favors user-level DP-SGD in two ways. Group privacy is a general bound, and an
# accountant that is designed for capped users would need less noise. In addition, we divided the
# photos at random, whereas a real user's photos tend to be alike, so that her further photos add
# less information.
#
# We should also remember lesson 34's public-only baseline. On these photos, even user-level DP-SGD
# does not clearly beat it at ε = 2.

# %%
from sklearn.linear_model import LogisticRegression

public_model = LogisticRegression(max_iter=1000).fit(X[public], y[public])
public_accuracy = public_model.score(X[test], y[test])
uncapped_accuracy, _ = accuracy[2, 100]  # a cap of 100 keeps every record
print(f"public photos alone:        {public_accuracy:.0%}")
print(f"user-level DP-SGD at ε = 2: {uncapped_accuracy:.0%}")

# %% tags=["check"]
claim(
    uncapped_accuracy < public_accuracy + 0.02,
    "The private model does not beat the public-only baseline by two percentage points.",
)

# %% [markdown] tags=["slide"]
# ## Federated learning: who adds the noise?
#
# User-level DP-SGD needs only each user's contribution, so it suits **federated learning**, in
# which the records stay on the users' phones. A server sends the current weights to the sampled
# phones, and each phone returns its contribution, which is also called its *update*.
#
# In the simplest design, the server receives each clipped contribution without any noise, and adds
# the noise itself.

# %% [markdown]
# To see what that reveals, let Maria have one photo $x$, and let the model use its 784 pixels as
# features. At $W = 0$, each class has probability 0.1, so the score gradient for her label is
# $0.1 - 1 = -0.9$. That label's column of her gradient is therefore $-0.9x$, and clipping only
# rescales it.
#
# The next cells draw the negative of this column. They also draw it with one step's noise, which is
# what remains of the noisy sum after an attacker subtracts all the other users' contributions.

# %%
maria_photo = photos[0].flatten()  # shape (784,)
maria_label = y[0]
gradient = mean_gradient(np.zeros((784, 10)), maria_photo.reshape(1, 784), [maria_label])

C = 0.5
sigma = dp.calibrate_noise(epsilon=2, sample_rate=q, steps=T, delta=1e-5)
clipped = clip_contribution(gradient, C)  # shape (784, 10)
noisy = clipped + rng.normal(0, sigma * C, clipped.shape)
views = {
    "Maria's photo": maria_photo,
    "her clipped contribution": -clipped[:, maria_label],
    "the same with noise": -noisy[:, maria_label],
}

# %% tags=["subslide"]
figure, panels = plt.subplots(1, 3)
for panel, name in zip(panels, views, strict=True):
    panel.imshow(views[name].reshape(28, 28), cmap="gray_r")
    panel.set(xlabel=name, xticks=[], yticks=[])
plt.suptitle("Clipping does not hide Maria's photo, but the noise does")
plt.show()

# %% tags=["check"]
_, clipped_match, noisy_match = (np.corrcoef(view, maria_photo)[0, 1] for view in views.values())
claim(
    clipped_match > 0.99 and abs(noisy_match) < 0.15,
    "The correlation with her photo is above 0.99 after clipping, and near 0 after the noise.",
)

# %% [markdown]
# A server that receives each contribution without noise sees the middle picture. The ε then
# protects Maria from those who see only the published models, but **not from the server**.
#
# **Secure aggregation** is a cryptographic method that shows the server only the sum of the
# contributions. That alone is not DP, because the sum is exact. For example, a server that fills a
# step with phones of its own can subtract their contributions and obtain Maria's. The noise must be
# in the sum before the server sees it, added by enough honest phones or by trusted hardware.
#
# Even then, a server usually knows who was sampled, and hence that Maria took part. A guarantee
# against such a server can hide only what her records contain. Its ε also cannot rely on
# amplification by sampling, which needs the secret samples of condition 4.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A record-level ε can fail to protect a user with many records, even if the trainer is correct.
# - User-level DP-SGD samples users and clips each user's whole contribution. Lesson 14's accountant
#   and conditions then apply, with users in place of records.
# - A record-level trainer can protect users through a cap that is fixed in advance and group
#   privacy. Its noise grows with the cap, and on our photos large caps lost much accuracy.
# - In federated learning, clipping does not hide a user's records. If the server adds the noise,
#   the guarantee does not hold against the server.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import user_level_privacy as exercises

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
# **Exercise 1. Find a user's sampling rate.** *Easy, about 5 minutes.*
#
# A trainer includes each *record* in the batch independently with probability `q`. For each user
# who has a record in the batch, it then averages the gradients of her sampled records and clips the
# result. It keeps at most `cap` records of each user, and a typical user has `typical` records.
# Return the smallest sampling rate that we may give the accountant, if its ε is to hold for every
# user. You may use without proof that this ε holds for a user if her probability of being in the
# batch is at most the rate that we give.


# %%
def user_sampling_rate(q, cap, typical):
    ### BEGIN SOLUTION
    # The worst case is a user with `cap` records, who is absent only if all of them are.
    probability_absent = (1 - q) ** cap
    return 1 - probability_absent
    ### END SOLUTION


exercises.wrong_coin.check(user_sampling_rate)

# %% [markdown]
# **Exercise 2. Will a word be published?** *Medium, about 10 minutes.*
#
# Each user adds 1 to the counts of at most `cap` different words. Every count receives Laplace
# noise with the smallest scale $b$ that protects these `cap` changes together with `epsilon`, and a
# word is published if its noisy count exceeds a threshold. Return two numbers:
#
# 1. the lowest threshold for which a word with a count of 1 is published with probability at most
#    `delta / cap`;
# 2. the probability that a word with the given `count` is then published. This count may lie below
#    or above the threshold.
#
# For Laplace noise $Z$ and $t \ge 0$, both $\Pr[Z > t]$ and $\Pr[Z < -t]$ equal
# $\frac{1}{2} e^{-t/b}$.


# %%
def threshold_and_probability(count, cap, epsilon, delta):
    ### BEGIN SOLUTION
    scale = cap / epsilon
    threshold = 1 + scale * np.log(cap / (2 * delta))
    distance = abs(threshold - count)
    tail = 0.5 * np.exp(-distance / scale)
    if count <= threshold:
        return threshold, tail
    # A count above the threshold is published unless the noise is below −distance.
    return threshold, 1 - tail
    ### END SOLUTION


exercises.publication.check(threshold_and_probability)

# %% [markdown]
# **Exercise 3. Build a private vocabulary.** *Medium, about 25 minutes.*
#
# A keyboard app wants to learn new words, and has no public list of them. The list `typed` holds
# one list of words for each user, which may be empty or very long, and may contain repeats. Return
# a dictionary that maps each published word to a noisy count of the *users* who typed it. The
# result must be (ε, δ)-DP for adding or removing one user, with the given `epsilon` and `delta`.
#
# - Count each user once for each of her different words. If she has more than `cap` of them, keep
#   only `cap`, chosen without looking at other users.
# - Add independent Laplace noise with mean 0 to every count, however large the count is. Use the
#   smallest scale that protects all of a user's words together, and draw all your random numbers
#   afresh from the NumPy generator `rng` in every call.
# - Publish a word if its noisy count exceeds a threshold, and publish that same noisy count. Put no
#   condition on the true count, except that a word that was kept for nobody never appears.
# - For each user, the probability of publishing *any* of the words that only she typed must be at
#   most `delta`. Keep the threshold as low as the union bound allows. With `cap=4`,
#   `epsilon=2` and `delta=0.05`, the check expects you to publish at least 29 of 40 words with a
#   count of 16, and every word with a count of 60.
# - The order of the dictionary is published too, so it must depend neither on the order of the
#   users nor on the true counts.
#
# Laplace noise of scale $b$ exceeds $t \ge 0$ with probability $\frac{1}{2} e^{-t/b}$, and
# `rng.laplace(0, b)` draws it.


# %%
def private_vocabulary(typed, cap, epsilon, delta, rng):
    ### BEGIN SOLUTION
    counts = {}
    for words in typed:
        different = sorted(set(words))
        for place in rng.permutation(len(different))[:cap]:
            word = different[place]
            counts[word] = counts.get(word, 0) + 1

    scale = cap / epsilon  # one user changes at most `cap` counts, each by 1
    # Each of her unique words has a count of 1, and may appear with probability delta / cap.
    threshold = 1 + scale * np.log(cap / (2 * delta))
    published = {}
    for word in sorted(counts):  # the order in which the words arrived depends on the users
        noisy = counts[word] + rng.laplace(0, scale)
        if noisy > threshold:
            published[word] = noisy
    return published
    ### END SOLUTION


exercises.vocabulary.check(private_vocabulary)

# %% [markdown]
# **To discuss.** A keyboard app advertises "user-level DP", but it cannot recognize people, so its
# privacy unit is one phone. What does its guarantee protect, and who gets less protection than the
# advertisement suggests?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### Private federated averaging
#
# Communication with a phone is slow, so federated learning usually lets each phone take several
# gradient steps on its own records. The phone's contribution is then the total change in its
# weights. User-level DP-SGD with this contribution is called **DP-FedAvg**, for differentially
# private federated averaging. It has the same guarantee, because the contribution still depends
# only on the user's own records and the weights, and is still clipped once.
#
# In the next cell, each phone takes three steps with a learning rate of 1. It returns the old
# weights minus the new ones, because our trainer subtracts the contributions.


# %%
def local_training(W, X_user, y_user):
    local_W = W.copy()
    for _ in range(3):
        local_W -= mean_gradient(local_W, X_user, y_user)
    return W - local_W


federated_W = train_by_user(users, epsilon=2, contribute=local_training)
predictions = np.argmax(X[test] @ federated_W, axis=1)
federated_accuracy = np.mean(predictions == y[test])
print(f"DP-FedAvg at ε = 2: {federated_accuracy:.0%}")

# %% tags=["check"]
claim(
    abs(federated_accuracy - uncapped_accuracy) < 0.04,
    "Here DP-FedAvg is within four percentage points of user-level DP-SGD with mean gradients.",
)

# %% [markdown]
# ### Why the thresholded histogram is private
#
# <details><summary><b>Proof</b></summary>
#
# Fix the words that are kept for each user. Let $P$ and $Q$ be the distributions of the output with
# and without Maria, and let $P_0$ be the distribution with Maria after we delete her unique words
# from the output. Both $P_0$ and $Q$ come from noisy counts of the same list, namely the words that
# were kept for other users. By the theorem for a public list and by post-processing, every event
# $S$ satisfies
#
# $$P_0(S) \le e^\varepsilon Q(S) \qquad \text{and} \qquad Q(S) \le e^\varepsilon P_0(S).$$
#
# Let $\gamma$ be the probability that at least one of her unique words is published. Our threshold
# ensures that $\gamma \le \delta$. With probability $1 - \gamma$ none is published, and the output
# then has the distribution $P_0$, because the other words have independent noise. The remaining
# case adds between 0 and $\gamma$ to the probability of $S$, so
#
# $$(1 - \gamma) P_0(S) \le P(S) \le P_0(S) + \gamma.$$
#
# The right inequality gives $P(S) \le e^\varepsilon Q(S) + \delta$. For the other order, we split
# $Q(S)$ into two parts, and use $Q(S) \le 1$ and then the left inequality:
#
# $$Q(S) = (1 - \gamma) Q(S) + \gamma Q(S) \le e^\varepsilon (1 - \gamma) P_0(S) + \gamma \le e^\varepsilon P(S) + \delta.$$
#
# The other users' kept words have the same distribution with and without Maria, so we can average
# both results over the random choices of words. ∎
#
# </details>
#
# ### A problem for pencil and paper
#
# A trainer has $\varepsilon_0 = 1$ and $\delta_0 = 10^{-5}$ at the record level. From how many
# records onward is the δ of group privacy above 1?
#
# <details><summary><b>Solution</b></summary>
#
# The geometric sum $1 + e + \dots + e^{k-1}$ equals $(e^k - 1)/(e - 1)$, so δ exceeds 1 when
# $e^k - 1 > 10^5 (e - 1) \approx 172{,}000$. Since $e^{12} \approx 163{,}000$ and
# $e^{13} \approx 442{,}000$, the theorem guarantees nothing from 13 records onward.
#
# </details>
#
# ### If people have many records in your data
#
# - Before you train, find out which records belong to the same person, and make that the privacy
#   unit. Report the unit together with ε and δ.
# - Sample and clip by that unit, and fix any cap without looking at the data.
# - Audit with canaries that have several similar records, as real users do.
# - In federated learning, state whether the ε holds against the server.
#   [Lesson 24](24_federated_gradients.ipynb) shows what a server can recover from gradients.

# %% [markdown]
# ## Sources
#
# {{checked}} The theorems on group privacy and on histograms are proved in this lesson, and the
# threshold was compared with SciPy's Laplace distribution.
#
# - The thresholded histogram is adapted from Korolova, Kenthapadi, Mishra and Ntoulas, *Releasing
#   Search Queries and Clicks Privately*, 2009.
# - The data: Xiao, Rasul and Vollgraf, *Fashion-MNIST*, 2017. We invented its users.
#
# **Read next**
#
# - McMahan, Ramage, Talwar and Zhang, *Learning Differentially Private Recurrent Language Models*,
#   2018, the source of DP-FedAvg. As you read, ask who adds the noise, and whom the users must
#   therefore trust.
# - Charles and others,
#   [Fine-Tuning Large Language Models with User-Level Differential Privacy](https://arxiv.org/abs/2407.07737),
#   2024, which compares our two training methods with tight accountants. As you read, ask how much
#   their accountant for capped users saves over group privacy.
#
# {{next}}
