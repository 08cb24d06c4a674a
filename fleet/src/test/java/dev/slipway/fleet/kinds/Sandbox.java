package dev.slipway.fleet.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.node.ObjectNode;

/** A namespace on a real server that no controller acts on. Closing removes what was made. */
final class Sandbox implements AutoCloseable {
  private static final AtomicInteger NAMES = new AtomicInteger();

  private final Server server;
  private final KubeClient client;
  private final String namespace;
  private final List<KubeObject> made = new ArrayList<>();

  Sandbox(Server server, String namespace) {
    this.server = server;
    this.namespace = namespace;
    client =
        new KubeClient(
            Endpoint.of(
                server.url(), server.authorityPem(), Credentials.certificate(server.admin())));
    client.apply(Resource.NAMESPACES.blank(Key.of(namespace)));
    client.apply(Resource.SERVICE_ACCOUNTS.blank(new Key(namespace, "default")));
  }

  KubeObject create(String kind, String patch) {
    ObjectNode object = Samples.of(kind, patch);
    Resource resource = resourceOf(new KubeObject(object));
    ObjectNode named = resource.blank(new Key(namespace, "kinds-" + NAMES.incrementAndGet()));
    return keep(client.create(resource, Samples.merged(named, object)));
  }

  KubeObject apply(ObjectNode manifest) {
    return keep(client.apply(manifest));
  }

  /** Changes an object as somebody other than the applier does. */
  KubeObject edit(KubeObject object, String patch) {
    return client.merge(resourceOf(object), object.key(), Samples.tree(patch));
  }

  KubeObject editStatus(KubeObject object, String status) {
    return client.mergeStatus(
        resourceOf(object), object.key(), Json.object().set("status", Samples.tree(status)));
  }

  /** Writes the aggregate, and checks that what the server stored needs no further write. */
  KubeObject aggregate(KubeObject template, List<MemberStatus> members) {
    Interpreter rules = Samples.rules(template);
    ObjectNode status = rules.aggregate(template, members).orElseThrow();
    KubeObject stored =
        client.updateStatus(resourceOf(template), template.copy().set("status", status));
    rules
        .aggregate(stored, members)
        .ifPresent(next -> assertThat((Object) next).isEqualTo(stored.status()));
    return stored;
  }

  KubeObject aggregate(KubeObject template, String... statuses) {
    return aggregate(template, Samples.members(template, statuses));
  }

  /** What kubectl says of the rollout now, without waiting. */
  String rollout(KubeObject object) {
    return server.kubectl("rollout", "status", "--watch=false", "-n", namespace, nameOf(object));
  }

  String waitFor(KubeObject object, String condition) {
    return server.kubectl(
        "wait", "--for", condition, "--timeout=0", "-n", namespace, nameOf(object));
  }

  private static String nameOf(KubeObject object) {
    return object.kind().name() + "/" + object.name();
  }

  private Resource resourceOf(KubeObject object) {
    return client.discovery().require(object.kind());
  }

  private KubeObject keep(KubeObject object) {
    if (made.stream().noneMatch(other -> other.uid().equals(object.uid()))) {
      made.add(object);
    }
    return object;
  }

  @Override
  public void close() {
    for (KubeObject object : made) {
      if (!object.finalizers().isEmpty()) {
        edit(object, "metadata: {finalizers: null}");
      }
      client.delete(resourceOf(object), object.key());
    }
    client.close();
  }
}
