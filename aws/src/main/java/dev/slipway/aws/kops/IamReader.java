package dev.slipway.aws.kops;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.core.yaml.Field;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rights of instances and of service accounts. */
final class IamReader {
  private static final String BUCKET =
      "(s3|memfs)://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?:/([\\w./-]*?))?/*";

  private IamReader() {}

  static Iam read(Field spec) {
    Field iam = spec.get("iam");
    if (iam.get("legacy").isTrue()) {
      Unbuilt.lacks(
          iam.get("legacy"),
          "Remove it, and list in additionalPolicies the rights that workloads took from the old, wide roles.");
    }
    return new Iam(
        iam.get("allowContainerRegistry").isTrue(),
        policyArn(iam.get("permissionsBoundary")),
        byRole(spec.get("additionalPolicies"), IamReader::statements),
        byRole(spec.get("externalPolicies"), list -> Forms.each(list, IamReader::policyArn)),
        iam.get("useServiceAccountExternalPermissions").isTrue(),
        iam.get("serviceAccountExternalPermissions").items().stream()
            .map(IamReader::serviceAccount)
            .toList());
  }

  static @Nullable Irsa irsa(Field discovery) {
    Field store = discovery.get("discoveryStore");
    if (discovery.get("discoveryService").isSet()) {
      Unbuilt.lacks(discovery.get("discoveryService"), "Set discoveryStore to a bucket instead.");
    }
    boolean provider = discovery.get("enableAWSOIDCProvider").isTrue();
    List<String> audiences =
        Stream.concat(
                Stream.of("sts.amazonaws.com"),
                discovery.get("additionalAudiences").texts().stream())
            .distinct()
            .toList();
    if (provider) {
      Forms.required(store, "s3://my-oidc-bucket/my-cluster");
    }
    Matcher url =
        Pattern.compile(BUCKET)
            .matcher(
                Forms.matching(
                    store, BUCKET, "the URL of a bucket", "s3://my-oidc-bucket/my-cluster"));
    if (!url.matches()) {
      return null;
    }
    if (url.group(1).equals("memfs")) {
      Unbuilt.translate(
          store,
          "memfs:// exists only within kOps's tests, so this is read as the S3 bucket "
              + url.group(2)
              + ".",
          "Write it with s3://.");
    }
    return new Irsa(
        url.group(2), Objects.requireNonNullElse(url.group(3), ""), provider, audiences);
  }

  private static <T> Map<GroupRole, T> byRole(Field map, Function<Field, T> reader) {
    Map<GroupRole, T> values = new EnumMap<>(GroupRole.class);
    for (String key : List.of("master", "control-plane", "node", "bastion")) {
      Field field = map.get(key);
      GroupRole role = GroupReader.roleNamed(key);
      if (field.isSet() && values.put(role, reader.apply(field)) != null) {
        field.error(
            "duplicate-key",
            "master and control-plane name the same role.",
            "Keep one of the two.");
      }
    }
    return values;
  }

  private static Iam.ServiceAccount serviceAccount(Field account) {
    Field aws = Forms.required(account.get("aws"), "{policyARNs: [ARN]}");
    return new Iam.ServiceAccount(
        Forms.matching(
            Forms.required(account.get("namespace"), "default"),
            "[a-z0-9*-]{1,63}",
            "a namespace",
            "default or team-*"),
        Forms.matching(
            Forms.required(account.get("name"), "my-app"),
            "[a-z0-9.-]{1,253}",
            "a service account's name",
            "my-app"),
        Forms.each(aws.get("policyARNs"), IamReader::policyArn),
        statements(aws.get("inlinePolicy")));
  }

  private static String policyArn(Field field) {
    return Forms.arn(field, "iam", "policy");
  }

  /** Policies have variables of their own, so the text is taken as it is. */
  private static String statements(Field field) {
    return field.block().strip();
  }
}
