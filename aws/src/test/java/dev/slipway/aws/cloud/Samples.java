package dev.slipway.aws.cloud;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Files for the tests, with places to add to. Their image is the account's own "node". */
final class Samples {
  static final String NAME = "a.example.com";

  /** One public zone, and no DNS. */
  static final String SMALL =
      cluster(
              """
                topology: {dns: {type: None}}
                subnets:
                - {name: a, zone: us-east-1a, type: Public, cidr: 172.20.32.0/19}
              """)
          + group("control", "Master", "a", 1)
          + group("nodes", "Node", "a", 2);

  /** Private, with a bastion, DNS, IRSA and a key. */
  static final String LARGE =
      cluster(
              """
                topology: {dns: {type: Public}, bastion: {bastionPublicName: bastion.a.example.com}}
                serviceAccountIssuerDiscovery: {discoveryStore: s3://keys/a, enableAWSOIDCProvider: true}
                iam: {useServiceAccountExternalPermissions: true}
                clusterAutoscaler: {enabled: true}
                additionalNetworkCIDRs: [10.1.0.0/16]
                subnets:
                - {name: a, zone: us-east-1a, type: Private, cidr: 10.1.32.0/19}
                - {name: outer, zone: us-east-1a, type: Utility, cidr: 172.20.0.0/22}
              """)
          + group("control", "Master", "a", 1)
          + group("nodes", "Node", "a", 2)
          + group("bastions", "Bastion", "outer", 1)
          + """
          ---
          apiVersion: kops.k8s.io/v1alpha2
          kind: SSHCredential
          metadata: {name: admin, labels: {kops.k8s.io/cluster: a.example.com}}
          spec:
            publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f me
          """;

  static final Map<String, Integer> HELD_BY_LARGE =
      counts(
          """
  autoscaling_group 3 autoscaling_lifecycle_hook 2 cloudwatch_event_rule 4
  cloudwatch_event_target 4 ebs_volume 1 eip 1 iam_instance_profile 3
  iam_openid_connect_provider 1 iam_role 7 iam_role_policy 6 instance 4 internet_gateway 1
  key_pair 1 launch_template 3 lb 2 lb_listener 2 lb_target_group 2 nat_gateway 1
  network_interface 1 route 2 route53_record 2 route_table 2 route_table_association 2
  security_group 5 security_group_rule 21 sqs_queue 1 subnet 2 vpc 1
          vpc_ipv4_cidr_block_association 1
  """);

  private Samples() {}

  private static Map<String, Integer> counts(String text) {
    return Pattern.compile("(\\w+) (\\d+)")
        .matcher(text)
        .results()
        .collect(Collectors.toMap(it -> it.group(1), it -> Integer.valueOf(it.group(2))));
  }

  static String group(String name, String role, String subnet, int size) {
    return """
    ---
    apiVersion: kops.k8s.io/v1alpha2
    kind: InstanceGroup
    metadata: {name: %s, labels: {kops.k8s.io/cluster: a.example.com}}
    spec:
      role: %s
      image: node
      machineType: t3.medium
      subnets: [%s]
      minSize: %d
      maxSize: %4$d
    """
        .formatted(name, role, subnet, size);
  }

  /** With more lines in the Cluster's spec. */
  static String with(String file, String lines) {
    return file.replaceFirst(
        "  cloudProvider: aws\n", "$0" + Matcher.quoteReplacement(lines.indent(2)));
  }

  /** With more lines in the spec of the workers' groups. */
  static String withNodes(String file, String lines) {
    return file.replace("  role: Node\n", "  role: Node\n" + lines.indent(2));
  }

  private static String cluster(String more) {
    return """
    apiVersion: kops.k8s.io/v1alpha2
    kind: Cluster
    metadata: {name: a.example.com}
    spec:
      cloudProvider: aws
      configBase: s3://state/a.example.com
      kubernetesVersion: 1.34.3
      networkCIDR: 172.20.0.0/16
      networking: {calico: {}}
      api: {loadBalancer: {class: Network, type: Public}}
      kubernetesApiAccess: [192.0.2.0/24, "::/0"]
      sshAccess: [198.51.100.0/24]
      etcdClusters:
      - name: main
        etcdMembers: [{name: a, instanceGroup: control, volumeSize: 20, encryptedVolume: true}]
    """
        + more;
  }
}
