import numpy as np
from independent import answers
from scipy.optimize import least_squares
from sklearn.linear_model import Ridge

LESSON = "33"


@answers(LESSON, "The cost of deletions with SISA")
def test_affected_shards_request_by_request(n_shards, total_hours, n_requests):
    affected_fraction = np.arange(n_shards + 1) / n_shards
    transitions = np.diag(affected_fraction) + np.diag(1 - affected_fraction[:-1], k=1)
    distribution = np.linalg.matrix_power(transitions, n_requests)[0]
    return total_hours * (distribution @ affected_fraction)


@answers(LESSON, "A deleted label from two weight vectors")
def test_record_that_gives_the_old_weights(strength, old_weights, new_weights, retained):
    # Any retained labels for which training gives the new weights will do.
    retained_X = np.column_stack([retained, np.ones(3)])
    residuals = np.linalg.pinv(retained_X.T) @ (-strength * np.array(new_weights))
    retained_y = retained_X @ new_weights - residuals

    def with_record(record):
        feature, label = record
        return np.vstack([retained_X, [feature, 1]]), np.append(retained_y, label)

    def gradient_at_old_weights(record):
        X, y = with_record(record)
        return X.T @ (X @ old_weights - y) + strength * np.array(old_weights)

    record = least_squares(gradient_at_old_weights, [3, 30]).x
    model = Ridge(alpha=strength, fit_intercept=False)
    assert np.allclose(model.fit(retained_X, retained_y).coef_, new_weights)
    assert np.allclose(model.fit(*with_record(record)).coef_, old_weights)
    return record[1]
