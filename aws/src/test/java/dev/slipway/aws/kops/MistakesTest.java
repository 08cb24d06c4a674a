package dev.slipway.aws.kops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Sha256;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One mistake gives one error, which names its field. */
class MistakesTest {
  private static final List<String> ODD =
      List.of(
          "null",
          "[]",
          "{}",
          "[[]]",
          "[{}]",
          "{a: b}",
          "''",
          "0",
          "-1",
          "99999999999",
          "true",
          "x",
          "'${X}'",
          "\"a\\nb\"",
          "0.0.0.0/0",
          "'::/0'",
          "10.0.0.0/32",
          "'*'");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      cloudProvider: gce | cloud-not-supported cloudProvider
      kubernetesVersion: 1.21.3 | kubernetes-unsupported kubernetesVersion
      kubernetesVersion: 1.30 | version-invalid kubernetesVersion
      networking: {amazonvpc: {}} | not-supported networking.amazonvpc
      networking: {calico: {}} | kube-proxy-needed kubeProxy.enabled
      networking: {cilium: {ipam: eni}} | ipam-not-built networking.cilium.ipam
      networking: {cilium: {enableEncryption: true}} | not-supported networking.cilium.enableEncryption
      authentication: {aws: {}} | authentication-not-built authentication
      authorization: {alwaysAllow: {}} | always-allow-not-built authorization.alwaysAllow
      encryptionConfig: true | encryption-config-not-built encryptionConfig
      karpenter: {enabled: true} | karpenter-not-built karpenter
      podIdentityWebhook: {enabled: true} | addon-needs-other podIdentityWebhook
      kubelet: {maxPod: 50} | misspelt-key kubelet.maxPod
      kubelet: {imageMinimumGCAge: 2d} | value-invalid kubelet.imageMinimumGCAge
      kubelet: {featureGates: {TTLAfterFinished: 'true'}} | feature-gate-removed kubelet.featureGates
      kubeAPIServer: {auditLogMaxAge: ten} | wrong-type kubeAPIServer.auditLogMaxAge
      kubeAPIServer: {tlsCertFile: /srv/kubernetes/a.crt} | flag-reserved kubeAPIServer.tlsCertFile
      kubeAPIServer: {oidcCAFile: /opt/ca.crt} | file-not-mounted kubeAPIServer.oidcCAFile
      podCIDR: 172.20.0.0/17 | ranges-overlap podCIDR
      networkCIDR: 172.16.0.0/12 | range-invalid networkCIDR
      sshAccess: [10.1.2.3/8] | range-invalid sshAccess[0]
      subnets: [{name: us-east-1a, zone: us-east1-b, type: Public}] | value-invalid subnets[0].zone
      subnets: [{name: us-east-1a, zone: us-east-1a, type: Public}, {name: b, zone: eu-west-1a, type: Public}] | zone-in-other-region subnets[1].zone
      subnets: [{name: us-east-1a, zone: us-east-1a, type: Public}, {name: b, zone: us-east-1b, type: Private}] | utility-subnet-missing subnets[1]
      subnets: [{name: us-east-1a, zone: us-east-1a, type: Public, cidr: 172.20.0.0/16}, {name: b, zone: us-east-1b, type: Public}] | subnet-range-missing subnets[1].cidr
      subnets: [{name: us-east-1a, zone: us-east-1a, type: Public, id: subnet-1}] | subnet-without-vpc subnets[0].id
      etcdClusters: [{name: main, etcdMembers: [{name: a, instanceGroup: master}]}] | etcd-group-unknown etcdClusters[0].etcdMembers[0].instanceGroup
      cloudLabels: {Name: x} | tag-reserved cloudLabels.Name
      cloudLabels: {owners: 'a,b'} | tag-invalid cloudLabels.owners
      additionalPolicies: {node: '[{"Effect": "Allow",}]'} | policy-invalid additionalPolicies.node
      additionalPolicies: {master: '[{"Effect": "Allow", "Action": "s3:*"}]'} | policy-invalid additionalPolicies.master
      additionalPolicies: {nodes: '[]'} | misspelt-key additionalPolicies.nodes
      serviceAccountIssuerDiscovery: {} | irsa-missing iam.useServiceAccountExternalPermissions
      fileAssets: [{path: /etc/../x, content: a}] | value-invalid fileAssets[0].path
      hooks: [{name: a}] | hook-invalid hooks[0]
      clusterDNSDomain: a.local, kubeDNS: {domain: b.local} | fields-disagree kubeDNS.domain
      podCIDR: 10.1.0.0/16, kubeControllerManager: {clusterCIDR: 10.2.0.0/16} | fields-disagree podCIDR
      """)
  void inTheCluster(String fields, String error) {
    assertThat(new Case().cluster(fields).found(Severity.ERROR)).containsExactly(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      role: APIServer | not-supported role
      manager: Karpenter | not-supported manager
      minSize: 3 | group-size-invalid maxSize
      subnets: [us-east-1b] | subnet-unknown subnets[0]
      machineType: m6g.large | image-arch-mismatch image
      image: kope.io/k8s-1.8 | image-owner-unknown image
      mixedInstancesPolicy: {instances: [m5.large, m6g.large]} | image-arch-mismatch mixedInstancesPolicy.instances[1]
      rootVolumeThroughput: 1000 | volume-invalid rootVolumeThroughput
      maxInstanceLifetime: 1h | value-invalid maxInstanceLifetime
      taints: ['a=b:NoSchedul'] | taint-invalid taints
      nodeLabels: {a: 'b c'} | label-invalid nodeLabels.a
      rollingUpdate: {maxSurge: 150%} | value-invalid rollingUpdate.maxSurge
      """)
  void inAGroup(String fields, String error) {
    assertThat(new Case().workers(fields).found(Severity.ERROR)).containsExactly(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      clusterAutoscaler: {expander: random} | clusterAutoscaler
      warmPool: {} | warmPool
      authorization: {rbac: {}, alwaysAllow: {}} | authorization.alwaysAllow
      api: {dns: {}, loadBalancer: {class: Network}} | api.dns
      api: {loadBalancer: {class: Network, accessLog: {bucketPrefix: a}}} | api.loadBalancer.accessLog.bucketPrefix
      networking: {cni: {usesSecondaryIP: true}} | networking.cni.usesSecondaryIP
      hooks: [{name: a, useRawManifest: true, manifest: b, before: [c.service]}] | hooks[0].before
      fileAssets: [{name: a, content: b, roles: [Bastion, APIServer]}] | fileAssets[0]
      """)
  void whatHasNoEffectIsAWarning(String fields, String subject) {
    Case changed = new Case().cluster(fields);

    assertThat(changed.found(Severity.ERROR)).isEmpty();
    assertThat(changed.found(Severity.WARNING)).contains("field-ignored " + subject);
  }

  @Test
  void beyondTheLimitsOfAws() {
    String ranges =
        IntStream.range(0, 30)
            .mapToObj(i -> "10.0." + i + ".0/24")
            .collect(Collectors.joining(","));
    String tags =
        IntStream.range(0, 45).mapToObj(i -> "k" + i + ": v").collect(Collectors.joining(","));
    String noise =
        IntStream.range(0, 600).mapToObj(i -> Sha256.of("" + i)).collect(Collectors.joining());

    assertThat(
            new Case()
                .cluster(
                    "kubernetesApiAccess: [%s], additionalPolicies: {node: '[{\"Effect\": \"Allow\", \"Action\": \"*\", \"Resource\": \"%s\"}]'}"
                        .formatted(ranges, noise))
                .controlPlane("maxSize: 3")
                .workers(
                    "cloudLabels: {%s}, additionalUserData: [{name: a, type: text/x-shellscript, content: x%s}]"
                        .formatted(tags, noise))
                .found(Severity.ERROR))
        .containsExactlyInAnyOrder(
            "rule-quota kubernetesApiAccess",
            "policy-too-large additionalPolicies.node",
            "control-plane-size maxSize",
            "too-many-tags cloudLabels",
            "user-data-too-large nodes-us-east-1a");
  }

  @Test
  void whatIsOffOrHarmlessIsNoError() {
    Case quiet =
        new Case()
            .cluster(
                "karpenter: {enabled: false, cpuRequest: 1}, metricsServer: {enabled: false, image: a}, addons: [], warmPool: {minSize: 1}, kubeAPIServer: {insecurePort: 0}");

    assertThat(quiet.found(Severity.ERROR)).isEmpty();
    assertThat(quiet.found(Severity.WARNING))
        .containsAll(new Case().found(Severity.WARNING))
        .contains("field-ignored warmPool")
        .hasSize(new Case().found(Severity.WARNING).size() + 1);
  }

  @Property(seed = "7", tries = 250)
  void anyDamageGivesPlacedFindings(@ForAll long seed) {
    Random random = new Random(seed);
    List<JsonNode> documents =
        Yaml.parseAll(
            new Case()
                .cluster(
                    "hooks: [{name: a, manifest: b}], fileAssets: [{name: a, content: b}], egressProxy: {httpProxy: {host: a}}, containerd: {registryMirrors: {a.io: [b.io]}}, kubeDNS: {stubDomains: {a: [10.0.0.1]}}")
                .workers(
                    "volumes: [{device: /dev/a, size: 1}], volumeMounts: [{device: /dev/a, path: /a, filesystem: xfs}], mixedInstancesPolicy: {instances: [m5.large]}, taints: ['a:NoSchedule']")
                .text());
    for (int i = 0; i < 3; i++) {
      damage(documents.get(random.nextInt(documents.size())), random);
    }

    assertThat(
            Case.read(documents.stream().map(Yaml::write).collect(Collectors.joining("---\n")))
                .findings())
        .allMatch(finding -> finding.position() != null && !finding.fix().isEmpty());
  }

  private static void damage(JsonNode parent, Random random) {
    List<String> keys = List.copyOf(parent.propertyNames());
    if (parent.isArray() && !parent.isEmpty()) {
      damage(parent.get(0), random);
    } else if (parent instanceof ObjectNode map && !keys.isEmpty()) {
      String key =
          map.has("spec") && random.nextInt(8) > 0 ? "spec" : keys.get(random.nextInt(keys.size()));
      if (map.get(key).isContainer() && random.nextInt(6) > 0) {
        damage(map.get(key), random);
      } else {
        map.set(key, Yaml.parse("[" + ODD.get(random.nextInt(ODD.size())) + "]").get(0));
      }
    }
  }
}
