package dev.slipway.aws.site;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slipway.aws.addons.Cases;
import dev.slipway.aws.boot.BootReport;
import dev.slipway.aws.client.Aws;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.store.Store;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.testing.FaultyCloud;
import dev.slipway.testing.Moto;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import software.amazon.awssdk.services.ec2.model.Instance;

/** The one-worker case in a fresh account, with its buckets and its image. Nothing boots. */
final class Stage implements AutoCloseable {
  static final Layout LAYOUT = new Layout("demo.k8s.local");
  private static final String IMAGE =
      "099720109477/ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-amd64-server-20230728";

  @FunctionalInterface
  interface Command {
    void run(AwsSite site) throws InterruptedException;
  }

  private final Moto moto = Moto.account();
  final FaultyCloud proxy = FaultyCloud.before(moto, 1);
  final Aws aws = Aws.in(Moto.REGION, proxy.environment());
  final Store store = bucket("state");
  final Store discovery = bucket("oidc");

  private final Map<String, String> environment = new HashMap<>(proxy.environment());

  /** Each pair is a text of the case, and what replaces it. */
  private final List<String> edits =
      new ArrayList<>(List.of(IMAGE, "own", "example-oidc-store", "oidc-" + moto.id()));

  Function<Endpoint, KubeClient> dialler =
      endpoint -> {
        throw new AssertionError("dialled " + endpoint);
      };

  Stage() {
    var _ =
        aws.ec2()
            .registerImage(it -> it.name("own").architecture("x86_64").rootDeviceName("/dev/sda1"));
    // It has no downloads, so nothing can be fetched.
    environment.put(
        "SLIPWAY_MIRROR", Path.of(System.getProperty("slipway.root"), "cases").toUri().toString());
  }

  Store bucket(String purpose) {
    String name = purpose + "-" + moto.id();
    var _ = aws.s3().createBucket(it -> it.bucket(name));
    return Store.at(new StoreUrl.Bucket(name, ""), aws::s3);
  }

  void edit(String text, String replacement) {
    edits.addAll(List.of(text, replacement));
  }

  AwsCluster cluster() {
    return Cases.cluster(edits.toArray(String[]::new));
  }

  Listener run(Command command) throws InterruptedException {
    return run(store, new Listener(), command);
  }

  Listener run(Store in, Listener listener, Command command) throws InterruptedException {
    try (AwsSite site =
        new AwsSite(cluster(), in.url(), environment, listener, dialler).withoutAddons()) {
      command.run(site);
    }
    return listener;
  }

  /** As {@code apply --no-wait}. */
  Listener build() throws InterruptedException {
    return run(site -> site.apply(Goal.RESOURCES));
  }

  /** The errors of a command that must fail. */
  List<Finding> errorsOf(Command command) {
    return errorsOf(store, command);
  }

  List<Finding> errorsOf(Store in, Command command) {
    return catchThrowableOfType(Failure.class, () -> run(in, new Listener(), command))
        .findings()
        .stream()
        .filter(Finding::isError)
        .toList();
  }

  /** Those that run, of the group or of all. */
  List<Instance> instances(String group) {
    return aws.ec2().describeInstances().reservations().stream()
        .flatMap(it -> it.instances().stream())
        .filter(it -> it.state().nameAsString().equals("running") && groupOf(it).startsWith(group))
        .toList();
  }

  static String groupOf(Instance instance) {
    return instance.tags().stream()
        .filter(tag -> tag.key().equals(Names.GROUP_TAG))
        .findFirst()
        .orElseThrow()
        .value();
  }

  /** Writes an instance's report, as its boot would. */
  void report(Instance instance, String state, String doing, String detail) {
    GroupRole role =
        groupOf(instance).startsWith("nodes") ? GroupRole.NODE : GroupRole.CONTROL_PLANE;
    store.put(
        BootReport.key(LAYOUT, role, instance.instanceId()),
        "version 1\nboot 0\nstate %s\nstep s\ndoing %s\n\n%s\n".formatted(state, doing, detail));
  }

  /** The writes to the account and the store that the command makes. */
  List<String> writesOf(org.assertj.core.api.ThrowableAssert.ThrowingCallable command) {
    int before = proxy.writes().size();
    assertThatCode(command).doesNotThrowAnyException();
    List<String> all = proxy.writes();
    return all.subList(before, all.size());
  }

  @Override
  public void close() {
    aws.close();
    proxy.close();
  }
}
