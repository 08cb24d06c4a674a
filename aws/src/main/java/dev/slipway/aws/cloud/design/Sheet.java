package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Subnets;
import dev.slipway.aws.cloud.kinds.Vpcs;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Wanted;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Subnet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the parts of a design draw on, and how they refer to what may be ours or shared. */
final class Sheet {
  private final AwsCluster cluster;
  private final Given given;
  private final Map<Key, Wanted<?>> resources = new LinkedHashMap<>();

  Sheet(AwsCluster cluster, Given given) {
    this.cluster = cluster;
    this.given = given;
  }

  AwsCluster cluster() {
    return cluster;
  }

  Given given() {
    return given;
  }

  /** With the cluster's tags, and nothing to wait for but the values that it reads. */
  <S extends Record> Key add(Kind<S> kind, String name, Function<Known, S> state) {
    return add(wanted(kind, name, state));
  }

  /** The first of a name stands, since several subnets may ask for the same gateway or table. */
  Key add(Wanted<?> wanted) {
    resources.putIfAbsent(wanted.key(), wanted);
    return wanted.key();
  }

  <S extends Record> Wanted<S> wanted(Kind<S> kind, String name, Function<Known, S> state) {
    return new Wanted<>(kind, name, cluster.names().tags(name, cluster.tags()), state, List.of());
  }

  List<Wanted<?>> resources() {
    return List.copyOf(resources.values());
  }

  /** Those drawn so far. */
  List<Key> all(Kind<?>... kinds) {
    return resources.keySet().stream().filter(key -> List.of(kinds).contains(key.kind())).toList();
  }

  String vpcId(Known known) {
    return cluster.vpc().isShared()
        ? cluster.vpc().id()
        : known.id(Vpcs.KIND.key(cluster.names().vpc()));
  }

  String subnetId(String name, Known known) {
    Subnet subnet = cluster.vpc().subnet(name).orElseThrow();
    return subnet.isShared()
        ? subnet.id()
        : known.id(Subnets.KIND.key(cluster.names().subnet(subnet)));
  }

  List<String> subnetIds(List<String> names, Known known) {
    return names.stream().map(name -> subnetId(name, known)).distinct().toList();
  }

  /** The ARN of something in the cluster's account and region. */
  String arn(String service, String resource) {
    String region = service.equals("iam") ? "" : cluster.region();
    return String.join(":", "arn", cluster.partition(), service, region, given.account(), resource);
  }
}
