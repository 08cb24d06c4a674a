package dev.slipway.aws.site;

import dev.slipway.aws.spec.Names;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.drain.Obstacles;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Instance;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stands in for the boots of a stage's instances: each gets a report, and a Ready Node on a real
 * API server.
 */
final class Crew implements AutoCloseable {
  private final Server server = Servers.bare("site");
  private final Stage stage;
  private final Set<String> booted = new HashSet<>();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final ScheduledFuture<?> work;
  final KubeClient api = client();

  /** What stops every boot from now on; "" for nothing. */
  volatile String trouble = "";

  Crew(Stage stage) {
    this.stage = stage;
    stage.dialler = _ -> client();
    boot();
    work = clock.scheduleWithFixedDelay(this::boot, 0, 500, TimeUnit.MILLISECONDS);
  }

  /** A running pod that leaves at once when it is evicted. */
  void run(String name, String node, String priority) {
    ObjectNode pod = Resource.PODS.blank(new Key("kube-system", name));
    pod.withObject("/metadata/labels").put("app", name);
    pod.putObject("spec")
        .put("nodeName", node)
        .put("priorityClassName", priority)
        .put("terminationGracePeriodSeconds", 0)
        .putArray("containers")
        .addObject()
        .put("name", "main")
        .put("image", "none");
    ready(Resource.PODS, api.create(Resource.PODS, pod));
  }

  void setStatus(Resource resource, KubeObject object, String status) {
    api.call(
        Call.of("PUT", Paths.object(resource, object.key()) + "/status")
            .json(object.json().deepCopy().set("status", Yaml.parse(status))));
  }

  private KubeClient client() {
    return new KubeClient(
        Endpoint.of(server.url(), server.authorityPem(), Credentials.certificate(server.admin())));
  }

  private void boot() {
    api.get(Resource.DEPLOYMENTS, new Key("kube-system", "coredns"))
        .filter(dns -> dns.status().isEmpty())
        .ifPresent(dns -> setStatus(Resource.DEPLOYMENTS, dns, "{replicas: 1}"));
    for (Instance instance : stage.instances("")) {
      String id = instance.instanceId();
      if (!booted.add(id)) {
        continue;
      }
      if (!trouble.isEmpty()) {
        stage.report(instance, "failed", "Install containerd", trouble);
        continue;
      }
      ObjectNode node = Resource.NODES.blank(Key.of(id));
      node.withObject("/metadata/labels").put(Names.GROUP_TAG, Stage.groupOf(instance));
      ready(Resource.NODES, api.create(Resource.NODES, node));
      if (Stage.groupOf(instance).startsWith("control-plane")) {
        Stream.of("kube-apiserver", "kube-controller-manager", "kube-scheduler")
            .forEach(name -> run(name + "-" + id, id, "system-node-critical"));
      }
      stage.report(instance, "up", "Booted", "");
    }
  }

  private void ready(Resource resource, KubeObject object) {
    setStatus(resource, object, "{phase: Running, conditions: [{type: Ready, status: 'True'}]}");
  }

  @Override
  public void close() {
    boolean hasFailed = work.isDone();
    clock.close();
    for (Resource resource : List.of(Obstacles.BUDGETS, Resource.PODS, Resource.NODES)) {
      api.list(resource, Query.ALL).forEach(it -> api.delete(resource, it));
    }
    api.close();
    if (hasFailed) {
      throw new AssertionError(work.exceptionNow());
    }
  }
}
