package dev.slipway.fleet.join;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The Cluster that a join stores, laid over whatever is stored already. */
final class Enrolment {
  /**
   * A digest of the labels and topology last asked for. A join that asks for the same leaves them
   * alone, and with them whatever the user has changed since.
   */
  private static final String JOINED_WITH = "slipway.dev/joined-with";

  private static final int ATTEMPTS = 10;

  private final KubeClient hub;
  private final Join.Request request;
  private final String id;
  private final Endpoint address;

  Enrolment(KubeClient hub, Join.Request request, String id, Endpoint address) {
    this.hub = hub;
    this.request = request;
    this.id = id;
    this.address = address;
  }

  /** Throws as {@link #store} would, and stores nothing. */
  void rehearse() {
    write("&dryRun=All");
  }

  void store() {
    write("");
  }

  private void write(String parameters) {
    for (int attempt = 1; ; attempt++) {
      try {
        writeOnce("?fieldManager=" + KubeClient.MANAGER + parameters);
        return;
      } catch (ApiException e) {
        // The hub's controllers write the same object.
        if (!e.conflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private void writeOnce(String query) {
    Resource members = FleetResources.MEMBERS;
    Key key = Key.of(request.name());
    Optional<KubeObject> stored = hub.get(members, key);
    ObjectNode wanted = stored.map(KubeObject::copy).orElseGet(() -> Members.newcomer(key));
    setAccess(wanted.withObjectProperty("spec"));
    setDescription(wanted);
    if (stored.isEmpty()) {
      hub.call(Call.of("POST", Paths.collection(members, "") + query).json(wanted));
    } else if (!wanted.equals(stored.get().json())) {
      hub.call(Call.of("PUT", Paths.object(members, key) + query).json(wanted));
    }
  }

  private void setAccess(ObjectNode spec) {
    Key secret = HubSecret.key(request.name());
    spec.put("id", id).put("syncMode", "Push").put("apiEndpoint", address.url());
    spec.putObject("secretRef").put("namespace", secret.namespace()).put("name", secret.name());
    spec.remove(List.of("insecureSkipTLSVerification", "proxyURL"));
    if (address.insecure()) {
      spec.put("insecureSkipTLSVerification", true);
    }
    if (!address.proxyUrl().isEmpty()) {
      spec.put("proxyURL", address.proxyUrl());
    }
    // No kubeconfig holds these, so the stored ones are the user's.
    if (!address.proxyHeaders().isEmpty()) {
      spec.set("proxyHeader", Json.tree(address.proxyHeaders()));
    }
  }

  private void setDescription(ObjectNode cluster) {
    String digest = Sha256.of(Json.canonical(Json.tree(request))).substring(0, 16);
    if (request.equals(Join.Request.named(request.name()))
        || new KubeObject(cluster).annotation(JOINED_WITH).equals(digest)) {
      return;
    }
    ObjectNode metadata = cluster.withObjectProperty("metadata");
    metadata.withObjectProperty("annotations").put(JOINED_WITH, digest);
    request.labels().forEach((key, value) -> metadata.withObjectProperty("labels").put(key, value));
    ObjectNode spec = cluster.withObjectProperty("spec");
    if (!request.provider().isEmpty()) {
      spec.put("provider", request.provider());
    }
    if (!request.region().isEmpty()) {
      spec.put("region", request.region());
    }
    if (!request.zones().isEmpty()) {
      spec.set("zones", Json.tree(request.zones())).remove("zone");
    }
  }
}
