import numpy as np
from independent import answers
from sklearn.metrics import precision_score, roc_auc_score

LESSON = "09"


@answers(LESSON, "Precision when members are rare")
def test_precision_in_a_population(members, non_members, true_positives, false_positives, one_in):
    is_member = [1, 1, 0, 0]
    is_flagged = [1, 0, 1, 0]
    member_counts = np.array([true_positives, members - true_positives])
    non_member_counts = np.array([false_positives, non_members - false_positives])
    population = [*(member_counts * non_members), *(non_member_counts * members * (one_in - 1))]
    return precision_score(is_member, is_flagged, sample_weight=population)


@answers(LESSON, "The AUC of the loss-threshold attack")
def test_area_under_the_curve(members, non_members):
    is_member = [1] * len(members) + [0] * len(non_members)
    return roc_auc_score(is_member, -np.array(members + non_members))
