package dev.slipway.fleet.admit;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.object.Condition;

/** A finding as the condition of a request, which is all that the hub can say to an applicant. */
final class Denial {
  private Denial() {}

  static Condition write(Finding finding) {
    return Condition.of(
        "Denied",
        true,
        finding.code(),
        finding.message().replace('\n', ' ') + "\n" + finding.fix());
  }

  /** It may be an administrator's, or the signer's. */
  static Finding read(Condition condition) {
    String[] parts = condition.message().split("\n", 2);
    return parts.length == 2 && condition.reason().matches("[a-z-]+")
        ? Finding.error(condition.reason(), "hub", parts[0], parts[1])
        : Finding.error(
            "certificate-denied",
            "hub",
            "The hub has refused the certificate: " + Prose.quote(condition.message()),
            "Ask the hub's administrator, who sees it with `kubectl get csr`.");
  }
}
