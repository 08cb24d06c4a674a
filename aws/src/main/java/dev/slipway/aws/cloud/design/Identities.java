package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Policies;
import dev.slipway.aws.cloud.kinds.Profiles;
import dev.slipway.aws.cloud.kinds.Providers;
import dev.slipway.aws.cloud.kinds.Roles;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.spec.Addons;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.Irsa;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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
    if (addonsHaveRoles()) {
      for (Addons.Kind addon : addonsWithRights()) {
        serviceAccount(SYSTEM, accountOf(addon), rights.of(addon), "", List.of());
      }
    }
    for (Iam.ServiceAccount it : cluster.iam().serviceAccounts()) {
      serviceAccount(it.namespace(), it.name(), List.of(), it.inlinePolicy(), it.policyArns());
    }
  }

  private void instances(GroupRole role) {
    List<Statement> own = new ArrayList<>(rights.ofInstances(role, launch.store()));
    if (role == GroupRole.CONTROL_PLANE && !addonsHaveRoles()) {
      addonsWithRights().forEach(addon -> own.addAll(rights.of(addon)));
    }
    String name = cluster.names().role(role);
    String ec2 =
        cluster.partition().equals("aws-cn") ? "ec2.amazonaws.com.cn" : "ec2.amazonaws.com";
    Roles.State state =
        state(
            Statement.allow("sts", "AssumeRole").by("Service", ec2),
            own,
            cluster.iam().additionalPolicies().getOrDefault(role, ""),
            cluster.iam().externalPolicies().getOrDefault(role, List.of()));
    Key key = sheet.add(Roles.KIND, name, _ -> state);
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
        sheet
            .wanted(Roles.KIND, cluster.names().serviceAccountRole(namespace, name), _ -> state)
            .after(sheet.all(Providers.KIND)));
  }

  private Roles.State state(
      Statement trust, List<Statement> own, String additional, List<String> attached) {
    return new Roles.State(
        List.of(trust.text()),
        cluster.iam().permissionsBoundary(),
        own.stream().map(Statement::text).distinct().toList(),
        Policies.statements(additional),
        List.of(),
        attached);
  }

  private boolean addonsHaveRoles() {
    return cluster.irsa() != null && cluster.iam().addonsUseIrsa();
  }

  private List<Addons.Kind> addonsWithRights() {
    return Stream.of(Addons.Kind.values())
        .filter(addon -> cluster.addons().has(addon) && !rights.of(addon).isEmpty())
        .toList();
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
