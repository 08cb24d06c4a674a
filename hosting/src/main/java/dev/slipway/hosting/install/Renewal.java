package dev.slipway.hosting.install;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.keys.Certificates;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.objects.Manifests;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.object.Key;
import dev.slipway.local.Pki;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Issues certificates anew, and replaces the pods that have the old. It calls only the host, so it
 * works however long ago they ended.
 */
public record Renewal(Host host) {
  /**
   * The steps, which change nothing if all is current.
   *
   * @param all whether to renew those too that have long to run
   */
  public List<Step> steps(boolean all) {
    HubKeys keys = host.keys();
    Instant due = Instant.now().plus(all ? Pki.LIFETIME.multipliedBy(2) : Pki.RENEW_WITHIN);
    List<Step> steps = new ArrayList<>();
    steps.add(
        Step.of(
            "certificates",
            "hub",
            all ? "Renew every certificate" : "Renew the certificates that are due",
            step -> {
              // Only init knows the addresses, if no certificate is left to tell them.
              Map<String, String> stored =
                  host.secret(Names.CERTIFICATES)
                      .orElseThrow(
                          () ->
                              new Failure(
                                  Finding.error(
                                      "certificates-missing",
                                      host.key(Names.CERTIFICATES).toString(),
                                      "This Secret is gone.",
                                      "Run `slipway fleet init`, which makes it again from the same CAs.")));
              host.apply(
                  host.secretOf(
                      Names.CERTIFICATES,
                      new Certificates(keys, host.namespace()).renewed(stored, List.of(), due)));
            }));
    host.hub()
        .settings()
        .parts()
        .forEach(
            part ->
                steps.add(
                    Step.of(
                        part.label(),
                        "hub",
                        "Give them to " + part.words(),
                        step -> replacePods(part, step))));
    return steps;
  }

  /** Throws a {@link Failure} if there is no hub. */
  public Instant expiry() {
    host.hub();
    return Certificates.expiry(host.secret(Names.CERTIFICATES).orElse(Map.of()));
  }

  /** Only the digest changes, so that another version of Slipway upgrades nothing unasked. */
  private void replacePods(Part part, StepContext step) throws InterruptedException {
    Key key = part.key(host.namespace());
    if (host.client().get(part.resource(), key).isPresent()) {
      ObjectNode patch = Json.object();
      patch
          .withObject("/spec/template/metadata/annotations")
          .put(Manifests.FILES, host.manifests().digestOf(part));
      host.client().merge(part.resource(), key, patch);
      step.await(new Rollouts(host).ready(part));
    }
  }
}
