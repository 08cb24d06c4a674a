package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.ClassicElb;
import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.core.json.Json;
import dev.slipway.testing.FaultyCloud;
import dev.slipway.testing.FaultyCloud.Fault;
import dev.slipway.testing.Moto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.s3.model.S3Object;
import tools.jackson.databind.JsonNode;

/**
 * A fresh account behind the proxy, with all that one kOps file expects to find. Its copy of the
 * file differs only in what no test can choose: the region, ids, images' owners and buckets' names.
 */
final class AwsAccount implements AutoCloseable {
  private static final String ANY_POLICY =
      "{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"s3:GetObject\",\"Resource\":\"*\"}]}";

  final Moto moto = Moto.account();
  final FaultyCloud proxy;
  final Path file;
  final AwsCluster cluster;
  final Map<String, String> environment;

  private final Aws aws = Aws.of(moto.environment());
  private final Ec2Client ec2 = aws.ec2();
  private final String defaultVpc = ec2.describeVpcs().vpcs().getFirst().vpcId();
  private final List<String> buckets = List.of("state-" + moto.id(), "discovery-" + moto.id());
  private String text;

  AwsAccount(Path original, Path folder, Fault... faults) throws IOException {
    file = folder.resolve(original.getFileName());
    text =
        Files.readString(original)
            .replace("us-test-1", Moto.REGION)
            .replace("arn:aws-test:", "arn:aws:");
    replace("(?<=discoveryStore: )\\w+://[^/\\s]+", _ -> "s3://" + buckets.getLast());
    replace("(?<=\\n  image: )[^/\\s]+/\\S+", name -> image(name.substring(name.indexOf('/') + 1)));
    AwsCluster named = read();
    network(named.vpc());
    zone(named);
    others();
    cluster = read();
    buckets.forEach(bucket -> aws.s3().createBucket(it -> it.bucket(bucket)));
    proxy = FaultyCloud.before(moto, 1, faults);
    environment = new HashMap<>(proxy.environment());
    environment.put("KOPS_STATE_STORE", "s3://" + buckets.getFirst());
    environment.put("SLIPWAY_HOME", folder.resolve("home").toString());
    environment.put("HOME", folder.toString());
  }

  /** The command line for the file, with JSON output. */
  String[] line(String command) {
    return Stream.concat(
            Stream.of(command.split(" ")), Stream.of("-f", file.toString(), "-o", "json"))
        .toArray(String[]::new);
  }

  /** Runs a command that must succeed, and gives the changes that it planned. */
  List<JsonNode> run(String command) {
    Run run = Run.of(environment, line(command));
    assertThat(run.exitCode())
        .as(
            "%s: %s",
            command,
            Json.items(run.json().path("findings"))
                .filter(it -> Json.text(it.path("severity")).equals("error"))
                .toList())
        .isZero();
    proxy.settle();
    return Json.items(run.json().path("changes")).toList();
  }

  /** The keys in both buckets. */
  List<String> objects() {
    return buckets.stream()
        .flatMap(bucket -> aws.s3().listObjectsV2(it -> it.bucket(bucket)).contents().stream())
        .map(S3Object::key)
        .toList();
  }

  @Override
  public void close() {
    proxy.close();
    aws.close();
  }

  private AwsCluster read() throws IOException {
    return KopsFiles.read(List.of(Files.writeString(file, text)), LocalDate.now(ZoneOffset.UTC))
        .orThrow(Set.of())
        .getFirst();
  }

  private String image(String name) {
    ec2.registerImage(it -> it.name(name).architecture("x86_64").rootDeviceName("/dev/sda1"));
    return moto.id() + "/" + name;
  }

  private void network(Vpc shared) {
    String vpc =
        shared.isShared()
            ? ec2.createVpc(it -> it.cidrBlock(shared.cidr())).vpc().vpcId()
            : defaultVpc;
    if (shared.isShared()) {
      text = text.replace(shared.id(), vpc);
      String gateway = ec2.createInternetGateway().internetGateway().internetGatewayId();
      ec2.attachInternetGateway(it -> it.internetGatewayId(gateway).vpcId(vpc));
    }
    for (Subnet subnet : shared.subnets()) {
      if (subnet.isShared()) {
        text =
            text.replace(
                subnet.id(),
                ec2.createSubnet(
                        it ->
                            it.vpcId(vpc)
                                .availabilityZone(
                                    subnet.zone().isEmpty()
                                        ? shared.zones().getLast()
                                        : subnet.zone())
                                .cidrBlock(subnet.cidr()))
                    .subnet()
                    .subnetId());
      }
    }
    replace(
        "\\bsg-[\\w-]+",
        id ->
            ec2.createSecurityGroup(it -> it.groupName("for-" + id).description(id).vpcId(vpc))
                .groupId());
  }

  private void zone(AwsCluster named) {
    Api api = named.api();
    String name = api.zone().isEmpty() ? named.name().replaceFirst("[^.]+\\.", "") : api.zone();
    aws.route53()
        .createHostedZone(
            zone -> {
              zone.name(name).callerReference("test");
              if (api.dns() == Api.Dns.PRIVATE) {
                // moto fails without a comment.
                zone.hostedZoneConfig(it -> it.privateZone(true).comment("test"))
                    .vpc(it -> it.vpcId(defaultVpc).vpcRegion(Moto.REGION));
              }
            });
  }

  private void others() {
    replace(
        "arn:aws:iam::\\d+:instance-profile/[\\w-]+",
        arn ->
            aws.iam()
                .createInstanceProfile(it -> it.instanceProfileName(nameIn(arn)))
                .instanceProfile()
                .arn());
    replace(
        "arn:aws:iam::\\d+:policy/[\\w-]+",
        arn ->
            aws.iam()
                .createPolicy(it -> it.policyName(nameIn(arn)).policyDocument(ANY_POLICY))
                .policy()
                .arn());
    replace(
        "arn:aws:elasticloadbalancing:[\\w:/-]+",
        arn ->
            aws.elb()
                .createTargetGroup(
                    it -> it.name(nameIn(arn)).vpcId(defaultVpc).protocol("TCP").port(80))
                .targetGroups()
                .getFirst()
                .targetGroupArn());
    replace(
        "(?<=loadBalancerName: )\\S+",
        name -> {
          ClassicElb.call(
              aws,
              "CreateLoadBalancer",
              Map.of(
                  "LoadBalancerName",
                  name,
                  "AvailabilityZones.member.1",
                  Moto.REGION + "a",
                  "Listeners.member.1.Protocol",
                  "TCP",
                  "Listeners.member.1.LoadBalancerPort",
                  "80",
                  "Listeners.member.1.InstancePort",
                  "80"));
          return name;
        });
  }

  private static String nameIn(String arn) {
    return arn.split("/", -1)[1];
  }

  /** Makes each thing that the pattern finds once, and writes what it is called now. */
  private void replace(String pattern, UnaryOperator<String> make) {
    Map<String, String> made = new HashMap<>();
    text =
        Pattern.compile(pattern)
            .matcher(text)
            .replaceAll(
                found -> Matcher.quoteReplacement(made.computeIfAbsent(found.group(), make)));
  }
}
