package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Policies;
import dev.slipway.aws.cloud.kinds.Profiles;
import dev.slipway.aws.cloud.kinds.Providers;
import dev.slipway.aws.cloud.kinds.Roles;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.cloud.resource.Wanted;
import dev.slipway.aws.spec.Addons;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.Irsa;
import java.util.List;

/** The roles of instances and of service accounts, and the provider that vouches for those. */
final class Identities {
  private static final String SYSTEM = "kube-system";

  private final Sheet sheet;
  private final AwsCluster cluster;
  private final Launch launch;
  private final Rights rights;

  Identities(Sheet sheet, Launch launch) {
    this.sheet = sheet;
    this.cluster = sheet.cluster();
    this.launch = launch;
    this.rights = new Rights(sheet);
  }

  void draw() {
    for (GroupRole role : GroupRole.values()) {
      if (cluster.groupsIn(role).stream()
          .anyMatch(it -> it.machine().instanceProfile().isEmpty())) {
        instances(role);
      }
    }
    Irsa irsa = cluster.irsa();
    if (irsa == null) {
      return;
    }
    if (irsa.createsProvider()) {
      sheet.add(Providers.KIND, provider(), _ -> new Providers.State(irsa.audiences()));
    }
    if (rights.addonsHaveRoles()) {
      for (Addons.Kind addon : rights.addons()) {
        serviceAccount(SYSTEM, accountOf(addon), rights.of(addon), "", List.of());
      }
    }
    for (Iam.ServiceAccount it : cluster.iam().serviceAccounts()) {
      serviceAccount(it.namespace(), it.name(), List.of(), it.inlinePolicy(), it.policyArns());
    }
  }

  private void instances(GroupRole role) {
    String name = cluster.names().role(role);
    String ec2 =
        cluster.partition().equals("aws-cn") ? "ec2.amazonaws.com.cn" : "ec2.amazonaws.com";
    Roles.State state =
        state(
            Statement.allow("sts", "AssumeRole").by("Service", ec2),
            rights.of(role, launch.store()),
            cluster.iam().additionalPolicies().getOrDefault(role, ""),
            cluster.iam().externalPolicies().getOrDefault(role, List.of()));
    Key key = sheet.add(role(name, state));
    sheet.add(sheet.wanted(Profiles.KIND, name, _ -> new Profiles.State(name)).after(List.of(key)));
  }

  private void serviceAccount(
      String namespace,
      String name,
      List<Statement> own,
      String additional,
      List<String> attached) {
    Statement trust =
        Statement.allow("sts", "AssumeRoleWithWebIdentity")
            .by("Federated", sheet.arn("iam", "oidc-provider/" + provider()))
            .when(
                namespace.contains("*") ? "StringLike" : "StringEquals",
                provider() + ":sub",
                "system:serviceaccount:" + namespace + ":" + name);
    Roles.State state = state(trust, own, additional, attached);
    sheet.add(
        role(cluster.names().serviceAccountRole(namespace, name), state)
            .after(sheet.all(Providers.KIND)));
  }

  private Wanted<Roles.State> role(String name, Roles.State state) {
    return sheet
        .wanted(Roles.KIND, name, _ -> state)
        .tagged(Mark.ofParts(state.attachedPolicies()));
  }

  private Roles.State state(
      Statement trust, List<Statement> own, String additional, List<String> attached) {
    return new Roles.State(
        List.of(trust.text()),
        cluster.iam().permissionsBoundary(),
        own.stream().map(Statement::text).distinct().toList(),
        Policies.statements(additional),
        List.of(),
        attached,
        List.of());
  }

  private String provider() {
    return launch.issuer().replaceFirst("^https://", "");
  }

  private static String accountOf(Addons.Kind addon) {
    return switch (addon) {
      case CLOUD_CONTROLLER -> "aws-cloud-controller-manager";
      case EBS_CSI -> "ebs-csi-controller-sa";
      case CLUSTER_AUTOSCALER -> "cluster-autoscaler";
      case TERMINATION_HANDLER -> "aws-node-termination-handler";
      case METRICS_SERVER -> "metrics-server";
      case CERT_MANAGER, POD_IDENTITY_WEBHOOK -> addon.word();
    };
  }
}
