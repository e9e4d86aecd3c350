# /// lesson
# part = "Releasing data"
# question = "Is a table anonymous once the names are removed?"
# minutes = 90
# builds_on = []
# lecture_minutes = 55
# show = """
#   the equivalence classes. Let someone pick a person, and add quasi-identifiers until that person
#   is unique.
# """
# misconception = """
#   that k-anonymity hides a person's sensitive attribute. At best it hides which record is hers,
#   and only within one release.
# """
# discussion = """
#   there may be no such column, because any column that some attacker could know is a
#   quasi-identifier. A neighbor may know the day on which a patient was admitted, and an employer
#   how long she stayed. Even one diagnosis can be known to a friend, who can use it to find her
#   record and read the others. The publisher cannot list everything that attackers know, which is a
#   reason to prefer a guarantee that needs no such list, like that of lesson 12.
# """
# ///

# %% [markdown] tags=["slide"]
# # 26 · Linkage and anonymity
#
# In the 1990s, Massachusetts released its employees' hospital records for research, with the names
# and addresses removed. A student, Latanya Sweeney, bought a city's voter list for \$20, matched
# the two tables, and found the governor's record. **What does it take to make a record anonymous?**
#
# After this lesson you will be able to:
#
# - measure how many people are unique on a few ordinary attributes, and link two tables on them;
# - calculate the probability that a match is the right person;
# - make a table $k$-anonymous, and say what this guarantees and what it costs;
# - carry out two attacks that succeed against $k$-anonymous tables.
#
# *{{time}} There are two sittings, of about 35 and 55 minutes. You need no earlier lesson.*

# %% [markdown] tags=["slide"]
# ## The threat model
#
# A clinic publishes a table with one **record**, or row, for each patient. Each column is an
# **attribute**, and the one that should stay secret, such as a diagnosis, is the **sensitive
# attribute**. A published table is also called a **release**.
#
# | The attacker | |
# |---|---|
# | **knows** | ordinary attributes of her target, Maria, such as age and education |
# | **can** | read the release, which contains no names |
# | **wants** | to find Maria's record, which is **re-identification**, or to learn Maria's sensitive attribute, which is **attribute disclosure** |

# %% [markdown]
# ## A few attributes make a person unique
#
# Names and addresses are **direct identifiers**. Removing them, or replacing them by codes, is
# called **pseudonymization**. It leaves behind other attributes that can identify a person when
# they are combined.

# %% [markdown] tags=["slide"]
# > **Definition (Quasi-identifier).** A quasi-identifier is an attribute that is not a direct
# > identifier, but that an attacker can know from another source, such as age or sex.
#
# > **Definition (Equivalence class).** An equivalence class, or *class* for short, consists of all
# > the records of a table that have the same values on every quasi-identifier. A record is
# > **unique** if its class has size 1.

# %% [markdown] tags=["subslide"]
# > **Example (Six patients).** The quasi-identifiers are age and sex.
# >
# > | Record | Age | Sex | Diagnosis |
# > |---|---|---|---|
# > | 1 | 31 | female | flu |
# > | 2 | 34 | female | asthma |
# > | 3 | 38 | male | migraine |
# > | 4 | 52 | female | diabetes |
# > | 5 | 52 | female | diabetes |
# > | 6 | 57 | male | diabetes |
# >
# > Records 4 and 5 form a class of size 2, and the other four are unique. An attacker who knows
# > that Maria is a patient, and a woman of 34, finds record 2 and learns that she has asthma.

# %% [markdown]
# Uniqueness is no surprise among six people, so let us try a large table. The Adult data set
# describes 48,842 people from a US census survey of 1994, and we pretend that they are the whole
# **population** of a town. Our results therefore describe this town, and not the United States. The
# sensitive attribute is whether a person is a *high earner*, with over \$50,000 a year.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from privlab import datasets, lesson_seed

rng = np.random.default_rng(lesson_seed())
adult = datasets.load("adult")
population = adult.X.fillna("missing")  # a pandas table with one row for each person
population["high_earner"] = adult.y  # 1 or 0

ATTRIBUTES = ["age", "sex", "race", "marital_status", "education", "occupation", "hours_per_week"]
population[ATTRIBUTES].head(3)

# %% [markdown]
# The next function finds the equivalence classes with pandas. Its `groupby` collects the records
# that agree on the given columns, and `transform("size")` gives each record the size of its group.


# %%
def class_sizes(table, quasi_identifiers):
    """Return the size of each record's equivalence class."""
    # Without dropna=False, a record with a missing value would belong to no class.
    classes = table.groupby(quasi_identifiers, dropna=False)
    return classes.transform("size").to_numpy()


# %% [markdown] tags=["subslide"]
# The explorer shows 200 of the people, colored by the size of their class in the whole population.
# Its first slider adds quasi-identifiers in the order of `ATTRIBUTES`, and you can click a person
# to read her values.
#
# **Predict.** On age, sex and race, only about one person in a thousand is unique. How many of the
# seven attributes does the attacker need before a quarter of the population is unique?

# %% tags=["subslide"]
from privlab.explorers import linkage_and_anonymity as explore

explore.crowds(class_sizes, population, ATTRIBUTES)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# She needs six, and with all seven more than half of the people are unique. Each new attribute
# splits the existing classes into several smaller ones, so the class sizes are divided again and
# again until many of them reach 1.
#
# {{reveal explorer.at(known=7)}}
#
# </details>

# %% [markdown]
# Uniqueness grows so quickly because the numbers of possible values multiply. The table has 74
# ages, 2 sexes and 5 races, which give $74 \times 2 \times 5 = 740$ combinations, or one for every
# 66 people. With 7 marital statuses, 16 levels of education and 15 occupations (counting "missing"
# as one), there are $740 \times 7 \times 16 \times 15 = 1{,}243{,}200$ combinations, which is 25
# times the number of people. Many people still share the common combinations, but anyone with a
# rare one is likely to be unique.

# %% tags=["check"]
from privlab import claim

claim(
    population[ATTRIBUTES[:6]].nunique().tolist() == [74, 2, 5, 7, 16, 15],
    "The first six attributes have 74, 2, 5, 7, 16 and 15 different values.",
)

# %% [markdown] tags=["slide"]
# ## The linkage attack
#
# > **Definition (Linkage attack).** The attacker holds a second table that contains names and
# > quasi-identifiers, which is her **auxiliary information**. She joins it to the release by
# > pairing the records that agree on all the quasi-identifiers.

# %% [markdown]
# In our experiment, a random tenth of the population are patients of the clinic, which publishes
# their first six attributes and the sensitive attribute. The attacker holds a *register* of the
# whole population, like Sweeney's voter list, with the same six attributes and a name.
#
# Adult has no names, so we use each person's row number in `population` as her name. Pandas keeps
# these numbers in a table's `index`, even in a sample, so the clinic must remove them with
# `reset_index`. The method `assign` adds a column.

# %%
QUASI_IDENTIFIERS = ATTRIBUTES[:6]

patients = population.sample(frac=0.1, random_state=rng)
release = patients[QUASI_IDENTIFIERS].assign(high_earner=patients.high_earner)
release = release.reset_index(drop=True)  # removes the names

register = population[QUASI_IDENTIFIERS].assign(name=population.index)

# %% [markdown]
# The attacker keeps the people who are unique in the register, and `merge` joins them to the
# release. To measure what some information is worth to an attacker, we compare her result with a
# **baseline**, which is the result without that information. Without the release, a simple baseline
# is to guess the more common value, "not a high earner", for everyone.

# %% tags=["subslide"]
is_unique = class_sizes(register, QUASI_IDENTIFIERS) == 1
linked = release.merge(register[is_unique], on=QUASI_IDENTIFIERS)

# Look up the sensitive attribute of each named person. The attacker cannot do this.
true_values = population.high_earner[linked.name].to_numpy()
attack_accuracy = np.mean(linked.high_earner == true_values)
baseline_accuracy = np.mean(true_values == 0)
print(f"re-identified: {len(linked):,} of {len(release):,} patients")
print(f"their sensitive attribute is correct for {attack_accuracy:.0%}")
print(f"the baseline is correct for {baseline_accuracy:.0%} of the same people")

# %% tags=["check"]
claim(0.2 < len(linked) / len(release) < 0.3, "About a quarter of the patients are re-identified.")
claim(
    linked.name.isin(patients.index).all() and attack_accuracy == 1 > baseline_accuracy,
    "Everyone who is named really is a patient, and receives the correct sensitive attribute.",
)

# %% [markdown]
# Each row of the joined table shows a name beside a sensitive attribute.

# %%
linked.head(3)

# %% [markdown]
# The attack makes no mistakes because the register is complete and both tables are free of errors.
# If only one person in the population has a record's values, the record must be hers. The attacker
# also learns that this person visited the clinic, which may itself be a secret.
#
# ## Unique in the sample, or unique in the population?
#
# Often the attacker has no register. She knows only Maria's quasi-identifiers, and finds exactly
# one published record that matches them. The release is just a **sample** of the population, so
# this record could belong to someone else with the same values, while Maria is not a patient at
# all. We want the probability that the record is Maria's.

# %% [markdown] tags=["slide"]
# > **Theorem (Probability of a correct match).** Let $F$ people in the population have Maria's
# > quasi-identifiers, including Maria. Suppose that each person is included in the sample
# > independently with probability $q$, where $0 < q < 1$, and that the attacker knows nothing else
# > about who was included, or about the other attributes of these $F$ people. If exactly one record
# > of the sample matches Maria, then it is hers with probability $1/F$.

# %% [markdown]
# **Proof.** The only match is Maria's if she is included, which has probability $q$, and the other
# $F - 1$ people are not, which has probability $(1 - q)^{F-1}$. By independence, both happen with
# probability $q(1 - q)^{F-1}$.
#
# Each of the $F$ people has this same probability of being the only match, and no two of them can
# be the only match at once. The probability of exactly one match is therefore $F q(1 - q)^{F-1}$.
# By the definition of conditional probability,
#
# $$\Pr[\text{the match is Maria} \mid \text{exactly one match}] = \frac{q(1 - q)^{F-1}}{F q(1 - q)^{F-1}} = \frac{1}{F}. \qquad ∎$$

# %% [markdown] tags=["subslide"]
# > **Example.** Let $q = 0.1$, and let $F = 4$ people have Maria's values. She is the only match
# > with probability $0.1 \times 0.9^3 = 0.0729$, and there is exactly one match with probability
# > $4 \times 0.0729 = 0.2916$. Although the record is unique in the sample, it is hers only with
# > probability $0.0729/0.2916 = 1/4$.
# >
# > If $F = 1$, a matching record is certainly hers, however small $q$ is.

# %% [markdown]
# How large is $F$ in our population? The next cell draws samples of several sizes, and finds the
# records that are unique in each sample. This time we start from a *record* instead of a person,
# and imagine picking one of the $F$ people who match it at random. That person is the record's
# owner with probability $1/F$, so we average $1/F$ over the unique records.

# %%
F = class_sizes(population, QUASI_IDENTIFIERS)  # one value for each person
sampling_rates = [0.01, 0.03, 0.1, 0.3, 0.9]
fraction_unique = []
probability_correct = []
for q in sampling_rates:
    in_sample = rng.random(len(population)) < q
    unique_in_sample = class_sizes(population[in_sample], QUASI_IDENTIFIERS) == 1
    F_of_unique_records = F[in_sample][unique_in_sample]
    fraction_unique.append(np.mean(unique_in_sample))
    probability_correct.append(np.mean(1 / F_of_unique_records))

# %%
from privlab.explorers import palette, use_course_style

use_course_style()

# %% tags=["subslide"]
label = "fraction of the records that are unique in the sample"
plt.semilogx(sampling_rates, fraction_unique, "o--", color=palette.VICTIM, label=label)
label = "probability of a correct match (mean of 1/F over those records)"
plt.semilogx(sampling_rates, probability_correct, "o-", color=palette.ATTACKER, label=label)
plt.title("In a small sample, most records are unique, but a match is often wrong")
plt.xlabel("probability q that a person is in the sample")
plt.ylabel("fraction or probability")
plt.xticks(sampling_rates, sampling_rates)
plt.ylim(0, 1.05)
plt.legend(loc="lower left")
plt.show()

# %% [markdown]
# In a 1% sample, about nine records in ten are unique, yet the person whom we pick is correct less
# than half of the time. In a larger sample, a record usually stays unique only if few people in the
# population share its values. A smaller fraction of the records is then unique, but their $F$ is
# smaller too, which is why one curve falls while the other rises.
#
# An attacker who starts from a random *person* with exactly one match is correct even less often,
# because a record with a large $F$ matches many people. For example, two unique records with
# $F = 1$ and $F = 9$ have a mean $1/F$ of $(1 + 1/9)/2 \approx 0.56$. Ten people match one of these
# records, but only two of the ten find their own.
#
# Sampling therefore gives some protection, but only if the attacker does not know who is in the
# sample. If she saw Maria enter the clinic, then one of the matching records must be Maria's, and
# uniqueness in the sample is enough.

# %% tags=["check"]
claim(
    fraction_unique[0] > 0.83 and probability_correct[0] < 0.5,
    "At q = 0.01, most records are unique in the sample, and their mean 1/F is below one half.",
)

# %% [markdown] tags=["slide"]
# ## Summary of the first sitting
#
# - Removing names does not make a table anonymous, because a few quasi-identifiers together make
#   many people unique.
# - A linkage attack joins the release to a table with names, on the quasi-identifiers.
# - Suppose that $F$ people in the population match a record that is unique in a random sample. For
#   an attacker who knows nothing else about them, it belongs to each with probability $1/F$. An
#   attacker who knows that her target matches it and is in the sample can be certain.

# %% [markdown]
# **This is the place to take a break.** If you close the notebook, run the cells above again when
# you return.
#
# ---
#
# ## Second sitting: $k$-anonymity
#
# The linkage attack relied on unique records, so a natural defense is to publish none.

# %% [markdown] tags=["slide"]
# > **Definition ($k$-anonymity).** A table is $k$-anonymous, for a given list of quasi-identifiers,
# > if every equivalence class contains at least $k$ records.
#
# > **Definition (Generalization and suppression).** Generalization replaces a value by a range or
# > a broader category that contains it, such as the age 34 by "31–38". Suppression removes a value,
# > which is then shown as ∗, or a whole record.

# %% [markdown] tags=["subslide"]
# > **Example (Six patients, 3-anonymous).** We generalize the age and suppress the sex.
# >
# > | Age | Sex | Diagnosis |
# > |---|---|---|
# > | 31–38 | ∗ | migraine |
# > | 31–38 | ∗ | flu |
# > | 31–38 | ∗ | asthma |
# > | 52–57 | ∗ | diabetes |
# > | 52–57 | ∗ | diabetes |
# > | 52–57 | ∗ | diabetes |
# >
# > There are now two classes of size 3. Maria, who is 34, matches three records.

# %% [markdown]
# We would like to conclude that the attacker can pick Maria's record only with probability $1/3$.
# However, the definition alone does not ensure this, because other clues can distinguish the
# records of a class.
#
# One clue is their order. A table that is sorted by the exact age reveals which record belongs to
# the youngest patient, which is why we shuffled each class. Another clue is the sensitive attribute
# itself. If a class covers the ages 20 to 65 and only one of its records says "retired", then an
# attacker who knows that her target is 65 has a good reason to choose that record. Even the choice
# of the classes can be a clue, if the publisher looked at the sensitive attributes to make it. The
# next theorem excludes these clues by assumption.

# %% [markdown] tags=["subslide"]
# > **Theorem (Re-identification under $k$-anonymity).** Let a $k$-anonymous table contain only the
# > quasi-identifiers and the sensitive attribute. Suppose that:
# >
# > 1. the classes are formed from the quasi-identifiers alone, and each is put in random order;
# > 2. the attacker knows only Maria's quasi-identifiers, and that she is in this table;
# > 3. people's sensitive attributes are independent, and have the same distribution for everyone in
# >    Maria's class, whatever their exact quasi-identifiers are.
# >
# > Then any guess at Maria's record is correct with probability at most $1/k$.

# %% [markdown]
# **Proof.** Suppose that the attacker has found Maria's class, which has $m \ge k$ records. These
# records show the same quasi-identifiers, so they differ only in their positions and their
# sensitive attributes. By assumption 1, the positions say nothing about their owners, and forming
# the class did not depend on who has which sensitive attribute. By assumption 3, exchanging two
# people's sensitive attributes gives an outcome that is just as probable. By assumption 2, the
# attacker has no other evidence.
#
# All $m!$ ways of assigning the $m$ records to the $m$ people are therefore equally likely. A given
# record goes to Maria in $(m - 1)!$ of them, so it is hers with probability
# $(m - 1)!/m! = 1/m \le 1/k$. ∎
#
# In Maria's class of three, there are $3! = 6$ assignments, and two of them give her the record
# with asthma. Under the assumptions, that record is hers with probability $2/6 = 1/3$. Assumption 3
# is strong, however, and real data often violates it, as in the example of the retired person.
#
# ## The Mondrian algorithm
#
# We could make any table of at least $k$ records $k$-anonymous by suppressing all its
# quasi-identifiers, but a researcher would learn little from the result. To keep the ranges
# narrow, we want many small classes of similar people. The Mondrian algorithm finds such classes by
# cutting the table in two, again and again.
#
# The algorithm needs numbers, so we number the categories of an attribute such as race in
# alphabetical order. This order has no meaning, and a range such as "1 to 3" simply stands for the
# set of the categories 1, 2 and 3.

# %% [markdown] tags=["slide"]
# > **Definition (Mondrian).** Start with all the records in one group.
# >
# > 1. For each quasi-identifier, divide its range in the group (maximum minus minimum) by its range
# >    in the whole table. Choose the one with the largest *relative range*.
# > 2. Cut the group at the median of that quasi-identifier, provided that both parts keep at least
# >    $k$ records. Otherwise, try the one with the next largest relative range.
# > 3. Repeat on both parts. A group that cannot be cut becomes an equivalence class.
# >
# > Publish the records of each class in random order, with their quasi-identifiers replaced by the
# > class's **box**, which is the minimum and maximum of each quasi-identifier.

# %% [markdown] tags=["subslide"]
# > **Example.** Take the six patients, with $k = 3$. At the start both relative ranges are 1, and
# > we try the age first. The ages are 31, 34, 38, 52, 52 and 57, so the median is
# > $(38 + 52)/2 = 45$, and the cut leaves three records on each side.
# >
# > In the younger group, the age has a relative range of $(38 - 31)/(57 - 31) \approx 0.27$, and
# > the sex still has 1. However, no cut of three records leaves three on each side, so both groups
# > become classes. Their boxes cover the ages 31–38 and 52–57, and both sexes.

# %% [markdown]
# The function `find_cut` performs steps 1 and 2 for one group, where `np.ptp` computes a range.
# Many records may equal the median, so it tries putting those in the right part, and then in the
# left part.


# %%
def find_cut(group, full_ranges, k):
    """Return True for each record that goes to the left, or None if no cut is allowed."""
    relative_ranges = np.ptp(group, axis=0) / full_ranges
    for column in np.argsort(-relative_ranges):  # the largest comes first
        values = group[:, column]
        median = np.median(values)
        for goes_left in (values < median, values <= median):
            n_left = goes_left.sum()
            n_right = len(group) - n_left
            if n_left >= k and n_right >= k:
                return goes_left
    return None


# %% [markdown]
# Step 3 keeps a list of the groups that are waiting to be cut. The array `X` has a row for each
# record and a column for each quasi-identifier.


# %%
def mondrian(X, k):
    """Return the number of each record's equivalence class."""
    full_ranges = np.ptp(X, axis=0)
    class_ids = np.zeros(len(X), dtype=int)
    waiting = [np.arange(len(X))]  # each group is an array of row numbers
    while waiting:
        rows = waiting.pop()
        goes_left = find_cut(X[rows], full_ranges, k)
        if goes_left is None:
            class_ids[rows] = rows[0]  # a class is numbered by its first row
        else:
            waiting.append(rows[goes_left])
            waiting.append(rows[~goes_left])
    return class_ids


# %% [markdown]
# Finally, `boxes` computes the values that are published in place of `X`. It keeps the order of the
# records, which none of our attacks uses, but a real publisher must also shuffle them. We test both
# functions on the six patients, with 0 for female and 1 for male, and obtain the boxes of the
# example.


# %% tags=["exact"]
def boxes(X, class_ids):
    """Return the minima and the maxima of each record's class, both with the shape of X."""
    classes = pd.DataFrame(X).groupby(class_ids)
    return classes.transform("min").to_numpy(), classes.transform("max").to_numpy()


six_patients = np.array([[31, 0], [34, 0], [38, 1], [52, 0], [52, 0], [57, 1]])
low, high = boxes(six_patients, mondrian(six_patients, k=3))
for row in range(6):
    print(f"age {low[row, 0]} to {high[row, 0]}, sex {low[row, 1]} to {high[row, 1]}")

# %% [markdown]
# ## What generalization costs
#
# A release is made so that someone can use it. We now publish 10,000 people, and keep 10,000 others
# outside the table for testing. We will need the occupation as a sensitive attribute later, so this
# time the six quasi-identifiers are the age, the hours of work per week, the level of education,
# the sex, the race and the marital status.

# %%
people = population.sample(20_000, random_state=rng)
numeric = people[["age", "hours_per_week", "education_num"]].copy()
for attribute in ("sex", "race", "marital_status"):
    # Number the categories in alphabetical order.
    numeric[attribute] = people[attribute].astype("category").cat.codes

X = numeric.to_numpy()[:10_000]  # shape (10000, 6)
y = people.high_earner.to_numpy()[:10_000]
X_outside = numeric.to_numpy()[10_000:]
y_outside = people.high_earner.to_numpy()[10_000:]

# %% [markdown]
# A researcher replaces each published box by its center, and trains a logistic regression to
# predict who is a high earner. The center is a crude simplification, especially for numbered
# categories, where it can be a value such as 2.5. We measure the model's accuracy on the people
# outside the table, for several values of $k$. At $k = 1$, the table is published unchanged.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

# The first step allows an attribute's effect to rise and then fall, as the effect of age does.
model = make_pipeline(SplineTransformer(n_knots=3, degree=1), LogisticRegression())

accuracy = {1: model.fit(X, y).score(X_outside, y_outside)}
for k in (2, 5, 10, 25, 50, 100, 250, 1000):
    low, high = boxes(X, mondrian(X, k))
    centers = (low + high) / 2
    accuracy[k] = model.fit(centers, y).score(X_outside, y_outside)
majority_accuracy = np.mean(y_outside == 0)  # always guessing "not a high earner"

# %% [markdown] tags=["subslide"]
# The explorer's right panel shows these accuracies, for the full release of 10,000 people. Six
# dimensions cannot be drawn, so its left panel runs `mondrian` on a smaller table, with 1,000
# people and only two quasi-identifiers.
#
# **Predict.** At $k = 25$, the model is about as accurate as before. Which people will be in the
# largest boxes, and is the release still useful to a researcher who studies *them*?

# %% tags=["subslide"]
explore.generalizing(mondrian, X[:1000, :2], ["age", "hours per week"], accuracy, majority_accuracy)

# %% [markdown] tags=["subslide"]
# <details><summary><b>Answer</b></summary>
#
# The largest boxes are at the edges, where people are few and a box must grow to contain 25 of
# them. A study of the very old, or of very long working hours, would therefore lose the detail that
# it needs. The model needs only broad trends among typical people, and those are preserved.
#
# {{reveal explorer.at(k=25)}}
#
# </details>

# %% [markdown]
# For this model, generalization costs very little up to $k = 50$. With much larger classes, the
# center of a box describes its people poorly, so the accuracy is lower and can jump up and down. A
# researcher who used the boxes more carefully might recover part of this loss.

# %% tags=["check"]
claim(
    accuracy[1] - accuracy[50] < 0.02 < accuracy[1] - accuracy[1000],
    "The model loses less than two percentage points at k = 50, and more than that at k = 1,000.",
)

# %% [markdown]
# ## The homogeneity attack
#
# The theorem on $k$-anonymity limits re-identification, but it says nothing about attribute
# disclosure. The attacker does not always need to know which record is her target's.

# %% [markdown] tags=["slide"]
# > **Definition (Homogeneity attack).** A class is *homogeneous* if all its records have the same
# > sensitive attribute. An attacker who knows that her target is in the table, and whose target
# > falls into such a class, learns this value with certainty.
#
# > **Example.** Omar, who is 57, is one of the six patients. In the 3-anonymous table he matches
# > the three records with the ages 52–57. The attacker cannot tell which is his, but all three say
# > "diabetes".

# %% [markdown]
# Let us attack a 10-anonymous release of our 10,000 people. The attacker finds a target's class by
# testing which box contains the target's quasi-identifiers. At most one box does, because any two
# of Mondrian's classes lie on opposite sides of some cut.
#
# We will use `is_inside` in two ways. With $n$ points, of shape `(n, 6)`, and one box, it says
# which points lie in that box. With one point and $n$ boxes, whose `low` and `high` have the shape
# `(n, 6)`, it says which boxes contain that point.

# %%
class_ids = mondrian(X, k=10)
low, high = boxes(X, class_ids)


def is_inside(point, low, high):
    """Return n Booleans, for n points and one box or for one point and n boxes."""
    return np.all((low <= point) & (point <= high), axis=1)


# %% [markdown]
# The attack goes through the homogeneous classes, and assigns each one's sensitive attribute to
# every target inside its box. For all other targets it returns −1, which means "no guess".


# %%
def homogeneity_attack(targets):
    guesses = np.full(len(targets), -1)
    for first_row in np.unique(class_ids):  # a class is numbered by its first row
        sensitive_values = y[class_ids == first_row]
        if len(set(sensitive_values)) == 1:
            in_box = is_inside(targets, low[first_row], high[first_row])
            guesses[in_box] = sensitive_values[0]
    return guesses


# %% [markdown]
# A correct guess does not yet show that the target's *own record* has leaked. For example, we can
# guess that a teenager who works part-time is not a high earner without having seen her record.
# This is **statistical inference**, which applies a pattern in the population to an individual. To
# separate the two effects, we need a baseline that has the release but lacks the target's own
# record. We therefore run the same attack on the people who are *not in the table*, for whom any
# success must come from statistical inference. (Lesson 11 makes the same comparison for a model,
# where it calls the two groups members and non-members.)

# %% tags=["subslide"]
for name, targets, truth in [("in the table", X, y), ("outside it", X_outside, y_outside)]:
    guesses = homogeneity_attack(targets)
    has_guess = guesses != -1
    is_correct = guesses[has_guess] == truth[has_guess]
    print(f"{name:12}  guessed: {has_guess.mean():.0%}   correct guesses: {is_correct.mean():.0%}")

# %% tags=["check"]
guesses_inside = homogeneity_attack(X)
is_disclosed = guesses_inside != -1
claim(
    0.28 < is_disclosed.mean() < 0.4 and np.all(guesses_inside[is_disclosed] == y[is_disclosed]),
    "About a third of the table is in a homogeneous class, and every guess about them is correct.",
)
claim(
    np.mean(guesses_inside[is_disclosed] == 0) > 0.94,
    'Nearly all of these guesses are "not a high earner".',
)
claim(0.94 < is_correct.mean() < 1, "Outside the table, over 94% of the guesses are correct too.")

# %% [markdown]
# The attack is almost as accurate for people who never gave their data, so most of its success here
# is statistical inference. However, this is an average over guesses that are nearly all the common
# value, "not a high earner". A person's own record can reveal much more if her value is unusual
# among similar people. If just one in ten people of Omar's age has diabetes, his class raises the
# attacker's probability from 10% to 100%.
#
# To prevent homogeneous classes, we can strengthen the definition.

# %% [markdown] tags=["slide"]
# > **Definition (ℓ-diversity).** A table is ℓ-diverse if every equivalence class contains at least
# > ℓ different values of the sensitive attribute. This simplest version is also called *distinct*
# > ℓ-diversity.
#
# > **Example.** In the 3-anonymous table of six patients, Maria's class contains three different
# > diagnoses, but Omar's contains only one. The worst class decides, so the table is only
# > 1-diverse.

# %% [markdown]
# With $\ell \ge 2$ no class is homogeneous, but attribute disclosure remains possible. A class of
# 99 records with diabetes and one with flu is 2-diverse, and still makes diabetes very likely. An
# attacker can even be certain if she can rule out the other values, for example because she knows
# that Maria has neither flu nor migraine. She may also rule out values by reasoning about the
# publisher's algorithm, as "Going further" shows, or by reading a second release, as we do next.
#
# ## The composition attack
#
# People appear in many tables, and each publisher forms its equivalence classes without knowing
# about the others. Maria's class in one release therefore contains different people from her class
# in another.

# %% [markdown] tags=["slide"]
# > **Definition (Composition attack).** The attacker knows that her target is in two releases, with
# > the same sensitive attribute in both. In each release, the values in the target's class form a
# > set of **candidates**. The true value is in both sets, so the attacker takes their intersection.
#
# > **Example.** In the table of six patients, Maria's candidates are {migraine, flu, asthma}. A
# > second clinic publishes her in a class with {asthma, diabetes, anemia}. Each class has three
# > records and three different values, but the intersection is {asthma}.

# %% [markdown]
# A candidate is thus a possible value here, whereas in membership inference (lesson 09) it is a
# record. For the experiment we need a sensitive attribute with many values, so we use the
# occupation, again counting "missing" as one of its values. The next function makes a clinic's
# $k$-anonymous release from the given rows, and then looks up each target's candidates in it.

# %%
occupations = people.occupation.to_numpy()[:10_000]


def candidates(clinic_rows, target_rows, k):
    """Return a list with one set of occupations for each target."""
    low, high = boxes(X[clinic_rows], mondrian(X[clinic_rows], k))
    published_occupations = occupations[clinic_rows]
    candidate_sets = []
    for target in X[target_rows]:
        is_match = is_inside(target, low, high)
        candidate_sets.append(set(published_occupations[is_match]))
    return candidate_sets


# %% [markdown]
# Two clinics each publish 5,000 patients with $k = 5$. A thousand people visited both, and the
# attacker knows who they are. Her baseline is to read only the first release.

# %%
first_clinic = np.arange(0, 5000)
second_clinic = np.arange(4000, 9000)
in_both = np.arange(4000, 5000)

first_sets = candidates(first_clinic, in_both, k=5)
second_sets = candidates(second_clinic, in_both, k=5)
sizes_one = []
sizes_both = []
for first, second in zip(first_sets, second_sets, strict=True):
    sizes_one.append(len(first))
    sizes_both.append(len(first & second))  # & is the intersection of two sets

# %% tags=["subslide"]
edges = np.arange(0.5, 10)
colors = [palette.BASELINE, palette.ATTACKER]
labels = ["from the first release (baseline)", "from both releases"]
_, _, bars = plt.hist([sizes_one, sizes_both], edges, color=colors, label=labels)
plt.bar_label(bars[0])
plt.bar_label(bars[1])
plt.title("Two 5-anonymous releases leave fewer candidates than one")
plt.xlabel("number of candidates for a person's occupation")
plt.ylabel("people, out of 1,000")
plt.xticks(range(1, 10))
plt.margins(y=0.12)
plt.legend()
plt.show()

# %% [markdown]
# Look at the bars for one candidate. One release reveals the occupation of almost nobody, whereas
# the two together reveal it for roughly 5% to 10% of the people. Statistical inference may suggest
# the same occupation for many of them, but it cannot give this certainty. A single remaining
# candidate is always correct for these patients, whereas it is usually wrong for people who are in
# neither release. The folded check tests this, and also repeats the attack with $k = 10$.


# %% tags=["check"]
def single_candidates(target_rows, k):
    """For each target with one candidate left, return whether that candidate is correct."""
    first_sets = candidates(first_clinic, target_rows, k)
    second_sets = candidates(second_clinic, target_rows, k)
    results = []
    for row, first, second in zip(target_rows, first_sets, second_sets, strict=True):
        if len(first & second) == 1:
            results.append(occupations[row] in first & second)
    return results


for_patients = single_candidates(in_both, k=5)
for_others = single_candidates(np.arange(9000, 10_000), k=5)
claim(
    sizes_one.count(1) < 15 and 45 < len(for_patients) < 105 and all(for_patients),
    f"One candidate remains for {sizes_one.count(1)} of the 1,000 people after one release, and "
    f"for {len(for_patients)} after both. It is always correct.",
)
claim(
    np.mean(for_others) < 0.5,
    f"For people in neither release, a single candidate is correct in {np.mean(for_others):.0%} "
    "of the cases.",
)
claim(
    len(single_candidates(in_both, k=10)) < len(for_patients) / 2,
    "With k = 10, far fewer people are left with a single candidate.",
)

# %% [markdown]
# A larger $k$ weakens the attack on this data, but no $k$ rules it out, because two classes of any
# size may have only one value in common. Both clinics applied $k$-anonymity correctly, and neither
# could have seen the problem in its own table. The weakness lies in the definition, which describes
# a single table and says nothing about what else the attacker knows.
#
# Since records about individuals are so hard to protect, many publishers release only totals
# instead. [Lesson 27](27_database_reconstruction.ipynb) asks whether that is safe.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Removing names leaves the quasi-identifiers, on which a linkage attack can re-identify people.
# - A table is $k$-anonymous if every equivalence class has at least $k$ records. Generalization and
#   suppression achieve this, and they remove the most detail from unusual people.
# - By itself, $k$-anonymity guarantees only that a person in one release matches at least $k$
#   records on the listed quasi-identifiers. The bound of $1/k$ on finding her record needs further
#   assumptions, about the publisher, the data and the attacker.
# - $k$-anonymity does not prevent attribute disclosure. ℓ-diversity excludes homogeneous classes,
#   but neither definition prevents a composition attack.
# - Before you call a correct guess a leak of someone's record, try the same attack on people who
#   are not in the data.

# %% [markdown]
# ## Check yourself
#
# {{ask}}

# %% tags=["slide"]
from privlab.exercises import linkage_and_anonymity as exercises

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
# **Exercise 1. Measure k and ℓ.** *Easy, about 10 minutes.*
#
# The arrays `class_ids` and `sensitive_values` have one integer for each record of a table. The
# first gives the number of the record's equivalence class, and these numbers need not be
# consecutive. The second gives its sensitive attribute. Return a pair: the largest $k$ for which
# the table is $k$-anonymous, and the largest ℓ for which every class contains at least ℓ different
# sensitive values.


# %%
def k_and_l(class_ids, sensitive_values):
    ### BEGIN SOLUTION
    sizes = []
    diversities = []
    for class_id in np.unique(class_ids):
        values = sensitive_values[class_ids == class_id]
        sizes.append(len(values))
        diversities.append(len(set(values)))
    return min(sizes), min(diversities)
    ### END SOLUTION


exercises.grade_it.check(k_and_l)

# %% [markdown]
# **Exercise 2. Score a partial match.** *Medium, about 10 minutes.*
#
# A film service publishes which films each customer has watched, without names. The Boolean array
# `watched` has a row for each of the $n$ customers and a column for each film. The array `films`
# holds the column numbers of some films that the attacker believes her target has watched. She may
# be wrong about a few, so she gives every customer a score instead of requiring an exact match.
#
# A rare film is better evidence than a popular one, because fewer customers share it by
# coincidence. A film that $c$ customers have watched therefore gets the weight $\ln(n/(c + 1))$,
# where adding 1 avoids a division by zero. With $n = 1000$, for example, a film with 9 viewers has
# the weight $\ln 100 \approx 4.6$, and one with 499 viewers has $\ln 2 \approx 0.7$.
#
# A customer's score is the sum of the weights of those films in `films` that she has watched.
# Return an array with the $n$ scores.


# %%
def match_scores(watched, films):
    ### BEGIN SOLUTION
    has_watched = watched[:, films]  # shape (customers, listed films)
    n_viewers = has_watched.sum(axis=0)
    weights = np.log(len(watched) / (n_viewers + 1))
    return has_watched @ weights
    ### END SOLUTION


exercises.score_matches.check(match_scores)

# %% [markdown]
# **Exercise 3. Build a linkage attack that tolerates errors.** *Hard, about 30 minutes.*
#
# A film service publishes the Boolean array `watched`, with a row for each of 2,000 customers and a
# column for each of 2,000 films, and without names. A few films are very popular, and most are
# rare.
#
# Your auxiliary information is the array `known_films`, which has a row of eight film numbers for
# each of your 600 targets. A target has really watched five to seven of these films, and the others
# are errors, which tend to be popular films. Score how well each customer matches a target. If you
# have written `match_scores` in the warm-up, you may call it.
#
# Half of the targets are not customers at all, although some customer will still have the highest
# score. You must therefore decide when the best score stands out enough from the other customers'
# scores to be trusted.
#
# For each target, return the number of her row in `watched`, or −1 if you make no guess. You must
# correctly re-identify at least half of the targets who are customers, and at most 10% of your
# guesses may be wrong. Any guess for a target who is not a customer counts as wrong. The check
# reports both rates, so you can use it to adjust a threshold.


# %%
def link_films(watched, known_films):
    ### BEGIN SOLUTION
    n_viewers = watched.sum(axis=0)
    weights = np.log(len(watched) / (n_viewers + 1))
    guesses = []
    for films in known_films:
        scores = watched[:, films] @ weights[films]
        ranking = np.argsort(-scores)
        best = ranking[0]
        # A match by coincidence is usually followed closely by other such matches.
        lead = scores[best] - scores[ranking[1]]
        if lead > 3.4:
            guesses.append(best)
        else:
            guesses.append(-1)
    return guesses
    ### END SOLUTION


exercises.films.check(link_films)

# %% [markdown]
# **To discuss.** To make a table $k$-anonymous, you must first decide which attributes are
# quasi-identifiers. Which columns of a hospital's table can you safely leave off that list?
#
# {{discussion}}

# %% [markdown]
# ## Going further
#
# ### An attacker who knows the algorithm
#
# A publisher wants to keep as much detail as possible, so it generalizes only when it must. The
# fact that it *did* generalize then tells the attacker something about the data. This is called a
# **minimality attack**.
#
# > **Example.** A clinic publishes exact ages if the resulting table is 2-diverse, and otherwise
# > merges all the ages into one range. The attacker knows this rule, and she knows that the six
# > patients are two people aged 30 and four aged 40. The release has a single class, "30–40", with
# > the diagnoses diabetes, diabetes, flu, asthma, migraine and anemia.
# >
# > Since the clinic merged the ages, one of the two age groups must have been homogeneous. It
# > cannot be the group of four, because no diagnosis occurs four times. The two patients aged 30
# > therefore share a diagnosis, and only diabetes occurs twice.
#
# The attacker has learned two diagnoses with certainty from a table that is 6-anonymous and
# 5-diverse. To judge a release, we must consider how it was made as well as how it looks.
# [Lesson 12](12_differential_privacy.ipynb) introduces differential privacy, which is a property of
# the publisher's algorithm. It needs no list of quasi-identifiers, and its guarantee weakens by a
# known amount when several releases are combined.
#
# ### A problem for pencil and paper
#
# Each of $N$ people independently has one of $M$ equally likely combinations of quasi-identifiers.
# What is the probability that a given person is unique? Evaluate it for a postal district of 20,000
# people, where the attacker knows the sex and the date of birth, which lies within 80 years. What
# changes if the date is generalized to the year?
#
# <details><summary><b>Solution</b></summary>
#
# Each of the other $N - 1$ people has a different combination from hers with probability $1 - 1/M$.
# By independence, she is unique with probability $(1 - 1/M)^{N-1}$. For large $M$ we have
# $1 - 1/M \approx e^{-1/M}$, so this probability is about $e^{-N/M}$.
#
# With the full date, $M = 2 \times 365 \times 80 = 58{,}400$, which gives
# $e^{-20000/58400} \approx 0.71$. This is close to Golle's estimate that 63% of Americans are
# unique on their sex, postal code and date of birth. With only the year, $M = 2 \times 80 = 160$,
# and the probability is about $e^{-125}$. Real values are not equally likely, however, so a person
# aged 104 may still be unique.
#
# </details>

# %% [markdown]
# ## Sources
#
# {{checked}} The theorems are proved in the text. The page of [real cases](cases.md) gives a source
# for Sweeney's attack, and describes other such incidents.
#
# - $k$-anonymity: Sweeney, *k-Anonymity: A Model for Protecting Privacy*, 2002.
# - Mondrian: LeFevre, DeWitt and Ramakrishnan, *Mondrian Multidimensional K-Anonymity*, 2006.
# - The homogeneity attack and ℓ-diversity: Machanavajjhala, Kifer, Gehrke and Venkitasubramaniam,
#   *ℓ-Diversity*, 2007.
# - The figure of 63%: Golle, *Revisiting the Uniqueness of Simple Demographics in the US
#   Population*, 2006.
# - The data: Becker and Kohavi, *Adult*, 1996. Maria, Omar and the six patients are invented.
#
# **Read next**
#
# - Ganta, Kasiviswanathan and Smith, *Composition Attacks and Auxiliary Information in Data
#   Privacy*, 2008. As you read, ask what their attacker must know about her target, and how her
#   success depends on $k$.
# - Narayanan and Shmatikov, *Robust De-anonymization of Large Sparse Datasets*, 2008, which
#   Exercise 3 follows with simulated customers. As you read, ask how they decide that the best
#   match can be trusted, and compare their rule with yours.
#
# {{next}}
