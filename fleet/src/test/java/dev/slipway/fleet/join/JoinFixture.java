package dev.slipway.fleet.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.install.HubInstall;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.node.ObjectNode;

/** The shared servers as the tests of membership use them. Closing it removes what was joined. */
public final class JoinFixture implements AutoCloseable {
  public final Server hubServer = Servers.hub("hub");
  public final Server first = Servers.bare("member1");
  public final Server second = Servers.bare("member2");

  /** The one member with a controller manager, which issues tokens and collects garbage. */
  public final Server managed = Servers.member("managed");

  public final KubeClient hub = admin(hubServer);

  private static final AtomicInteger NAMES = new AtomicInteger();

  private final List<String> names = new ArrayList<>();

  public JoinFixture() {
    HubInstall.install(hub);
  }

  public static ConditionFactory soon() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Duration.ofMinutes(2));
  }

  public static KubeClient admin(Server server) {
    return admin(server, server.url());
  }

  public static KubeClient admin(Server server, String url) {
    return new KubeClient(
        Endpoint.of(url, server.authorityPem(), Credentials.certificate(server.admin())));
  }

  public static ObjectNode object(String json) {
    return (ObjectNode) Json.parse(json);
  }

  public String newName() {
    names.add("joined-" + NAMES.incrementAndGet());
    return names.getLast();
  }

  /** Joins the cluster under a new name, and returns that. */
  public String join(KubeClient member) {
    String name = newName();
    join(name, member);
    return name;
  }

  public void join(String name, KubeClient member) {
    assertThat(new Join(hub, member).run(Join.Request.named(name))).isEmpty();
  }

  public Optional<Cluster> find(String name) {
    return hub.get(FleetResources.MEMBERS, Key.of(name)).map(Cluster::of);
  }

  public Cluster cluster(String name) {
    return find(name).orElseThrow();
  }

  public void patch(String name, String json) {
    hub.merge(FleetResources.MEMBERS, Key.of(name), Json.parse(json));
  }

  @Override
  public void close() {
    for (String name : names) {
      if (find(name).isPresent()) {
        patch(name, "{\"metadata\": {\"finalizers\": null}}");
        hub.delete(FleetResources.MEMBERS, Key.of(name));
      }
      hub.delete(Resource.SECRETS, HubSecret.key(name));
      hub.delete(Resource.NAMESPACES, Key.of(Marks.executionNamespace(name)));
    }
    hub.close();
  }
}
