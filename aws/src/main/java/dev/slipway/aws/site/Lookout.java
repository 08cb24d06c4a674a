package dev.slipway.aws.site;

import static java.util.Objects.requireNonNull;

import dev.slipway.aws.boot.BootFile;
import dev.slipway.aws.boot.BootReport;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.Instances;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.Levers;
import dev.slipway.aws.roll.Member;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** Takes a census from the cloud, the store and the cluster, and ends instances. */
final class Lookout implements Levers, AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Grounds grounds;
  private final Launched launched;
  private final Map<String, BootReport> up = new ConcurrentHashMap<>();
  private final Map<String, Supplier<Optional<String>>> bootFiles = new ConcurrentHashMap<>();
  private @Nullable KubeClient api;

  Lookout(Grounds grounds) {
    this.grounds = grounds;
    launched = new Launched(grounds);
  }

  @Override
  public Census look(boolean inside) throws InterruptedException {
    Instances instances = Instances.read(grounds.aws(), grounds.cluster().names());
    Map<String, BootReport> reports = reports(instances);
    Census outside = new Census(grounds.cluster(), groups(instances, reports, List.of()), null, "");
    if (!inside || !outside.hasStarted()) {
      return outside;
    }
    try {
      api().bytes(Call.get("/readyz").within(PATIENCE));
      List<KubeObject> pods = new ArrayList<>();
      api()
          .list(
              Resource.PODS,
              Query.ALL,
              pod -> {
                if (Json.text(pod.spec().path("priorityClassName"))
                    .matches("system-(cluster|node)-critical")) {
                  pods.add(pod);
                }
              });
      return new Census(
          grounds.cluster(),
          groups(instances, reports, api().list(Resource.NODES, Query.ALL)),
          pods,
          "");
    } catch (ApiException e) {
      return new Census(grounds.cluster(), outside.groups(), null, e.getMessage());
    }
  }

  /** The text of the boot file of an instance that a census has counted. */
  Optional<String> bootFileOf(Member member) {
    return bootFiles.getOrDefault(member.id(), Optional::empty).get();
  }

  /** By the balancer's own name, which needs no hosted zone to have spread. */
  @Override
  public synchronized KubeClient api() {
    if (api == null) {
      String balancer =
          Errors.explained(
              grounds.name(),
              () ->
                  grounds
                      .aws()
                      .elb()
                      .describeLoadBalancers(
                          it -> it.names(grounds.cluster().names().apiBalancer()))
                      .loadBalancers()
                      .getFirst()
                      .dnsName());
      Pki pki =
          grounds
              .pki()
              .orElseThrow(() -> new Failure(Entrance.unknown(grounds.store(), grounds.name())));
      api = grounds.dialler().apply(Entrance.forOurselves(balancer, pki));
    }
    return api;
  }

  @Override
  public void detach(InstanceGroup group, String instance) {
    Errors.explained(
        instance,
        () ->
            grounds
                .aws()
                .autoScaling()
                .detachInstances(
                    it ->
                        it.autoScalingGroupName(grounds.cluster().names().group(group))
                            .instanceIds(instance)
                            .shouldDecrementDesiredCapacity(false)));
  }

  /**
   * Through its group, which then launches the next without a health check; and at EC2, since it is
   * drained and the termination handler's hook would keep it for minutes.
   */
  @Override
  public void terminate(Member member) {
    try {
      if (!member.detached()) {
        terminateInGroup(member.id());
      }
      grounds.aws().ec2().terminateInstances(it -> it.instanceIds(member.id()));
    } catch (SdkException e) {
      throw new Failure(Errors.finding(member.id(), e), e);
    }
  }

  private void terminateInGroup(String id) {
    try {
      grounds
          .aws()
          .autoScaling()
          .terminateInstanceInAutoScalingGroup(
              it -> it.instanceId(id).shouldDecrementDesiredCapacity(false));
    } catch (SdkException e) {
      if (!Errors.code(e).matches("ValidationError|ScalingActivityInProgress")) {
        throw e;
      }
    }
  }

  private Map<String, BootReport> reports(Instances instances) throws InterruptedException {
    Map<String, String> keys = new HashMap<>();
    for (InstanceGroup group : grounds.cluster().groups()) {
      instances.group(group.name()).stream()
          .flatMap(found -> found.instances().stream())
          .filter(it -> group.role() != GroupRole.BASTION && !up.containsKey(it.id()))
          .forEach(
              it -> keys.put(it.id(), BootReport.key(grounds.layout(), group.role(), it.id())));
    }
    Map<String, BootReport> reports = new HashMap<>(up);
    Together.each(
            keys.keySet(),
            id -> grounds.store().text(requireNonNull(keys.get(id))).flatMap(BootReport::parse))
        .orFail()
        .forEach((id, report) -> report.ifPresent(it -> reports.put(id, it)));
    reports.entrySet().stream()
        .filter(it -> it.getValue().state() == BootReport.State.UP)
        .forEach(it -> up.put(it.getKey(), it.getValue()));
    return reports;
  }

  private List<Census.Group> groups(
      Instances instances, Map<String, BootReport> reports, List<KubeObject> nodes) {
    Map<String, KubeObject> byName =
        nodes.stream().collect(Collectors.toMap(KubeObject::name, node -> node));
    List<Census.Group> groups = new ArrayList<>();
    for (InstanceGroup spec : grounds.cluster().groups()) {
      Instances.Group found = instances.group(spec.name()).orElse(null);
      if (found == null) {
        groups.add(new Census.Group(spec, false, 0, List.of(), Optional.empty()));
        continue;
      }
      List<Member> members =
          found.instances().stream()
              .map(
                  it ->
                      new Member(
                          it.id(),
                          it.zone(),
                          it.type(),
                          it.address(),
                          it.state(),
                          it.detached(),
                          outdated(spec.role(), found, it),
                          reports.get(it.id()),
                          byName.get(it.id())))
              .toList();
      groups.add(new Census.Group(spec, true, found.desired(), members, found.launchFailure()));
    }
    return groups;
  }

  /** The cloud knows only that the user data differs, and the boot files know how. */
  private List<String> outdated(
      GroupRole role, Instances.Group group, Instances.Instance instance) {
    bootFiles.put(instance.id(), () -> launched.of(role, instance));
    List<String> reasons = new ArrayList<>(instance.outdated());
    if (reasons.contains(Instances.OTHER_BOOT)) {
      List<String> how =
          launched
              .of(role, instance)
              .flatMap(old -> launched.of(role, group).map(next -> BootFile.differences(old, next)))
              .orElse(List.of());
      if (!how.isEmpty()) {
        reasons.remove(Instances.OTHER_BOOT);
        reasons.addAll(how);
      }
    }
    return reasons;
  }

  @Override
  public synchronized void close() {
    if (api != null) {
      api.close();
    }
  }
}
