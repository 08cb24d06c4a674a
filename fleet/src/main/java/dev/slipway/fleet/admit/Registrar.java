package dev.slipway.fleet.admit;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers requests for agents' certificates, which the hub's controller manager then signs. It
 * stores a new member's Cluster itself, so neither a token nor an agent has any right to write one.
 */
public final class Registrar implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

  private final KubeClient hub;
  private final Informer<KubeObject> requests;
  private final WorkQueue<Key> queue = new WorkQueue<>("certificate requests");

  public Registrar(KubeClient hub) {
    this.hub = hub;
    requests = new Informer<>(hub, Agents.SIGNING_REQUESTS.kind(), Query.ALL, Informer::trimmed);
    requests.cache().listen((key, _, _) -> queue.add(key));
  }

  public void start() {
    requests.start();
    // One at a time, each against the Clusters as they are stored: two may ask for one name.
    queue.start(
        1,
        key -> {
          requests
              .cache()
              .get(key)
              .filter(it -> Admission.concerns(it) && it.status().path("conditions").isEmpty())
              .ifPresent(this::answer);
          return Outcome.DONE;
        });
  }

  @Override
  public void close() {
    queue.close();
    requests.close();
  }

  private void answer(KubeObject request) {
    List<Cluster> clusters =
        hub.list(FleetResources.MEMBERS, Query.ALL).stream().map(Cluster::of).toList();
    String hubId = hub.get(Resource.NAMESPACES, Key.of("kube-system")).orElseThrow().uid();
    Optional<Finding> objection =
        switch (Admission.judge(request, clusters, hubId)) {
          case Admission.Ruling.Approve _ -> Optional.empty();
          case Admission.Ruling.Deny(Finding why) -> Optional.of(why);
          case Admission.Ruling.Enrol(Agents.User user, Application.Applicant applicant) ->
              enrol(user, applicant);
          case Admission.Ruling.Rekey(Cluster cluster, Agents.User user) -> {
            ObjectNode patch = Json.object();
            patch
                .putObject("metadata")
                .put("uid", cluster.object().uid())
                .putObject("annotations")
                .put(Agents.KEY, user.key());
            hub.merge(FleetResources.MEMBERS, cluster.object().key(), patch);
            yield Optional.empty();
          }
        };
    LOG.info(
        "{} of {}: {}",
        request,
        Json.text(request.spec().path("username")),
        objection.map(Finding::message).orElse("approved"));
    Condition answer =
        objection
            .map(Denial::write)
            .orElse(
                Condition.of("Approved", true, "SlipwayAgent", "It is for the agent of a member."));
    ObjectNode answered = request.copy();
    answered.putObject("status").putArray("conditions").add(Json.tree(answer));
    hub.call(
        Call.of("PUT", Paths.object(Agents.SIGNING_REQUESTS, request.key()) + "/approval")
            .json(answered));
  }

  private Optional<Finding> enrol(Agents.User user, Application.Applicant applicant) {
    ObjectNode cluster = Members.newcomer(Key.of(user.cluster()));
    cluster.withObject("/metadata/annotations").put(Agents.KEY, user.key());
    cluster.withObjectProperty("metadata").set("labels", Json.tree(applicant.labels()));
    cluster
        .withObjectProperty("spec")
        .put("syncMode", "Pull")
        .setAll(Json.objectOf(applicant).retain("id", "provider", "region", "zones"));
    try {
      hub.create(FleetResources.MEMBERS, cluster);
      return Optional.empty();
    } catch (ApiException e) {
      if (e.status() != 422 && e.status() != 400) {
        throw e;
      }
      return Optional.of(
          Finding.error(
              "cluster-invalid",
              user.cluster(),
              "The hub refuses the Cluster: " + e.getMessage(),
              "Correct the value that it names."));
    }
  }
}
