package dev.slipway.aws.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.NodeSetup;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.text.Sha256;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** What a launch template hands to cloud-init. Anyone who may describe an instance can read it. */
public final class UserData {
  /** AWS's, in bytes before base64. */
  static final int LIMIT = 16 * 1024;

  /**
   * kOps's name for its own part. cloud-init runs scripts by name, and users choose theirs by it.
   */
  private static final String NAME = "nodeup.sh";

  private static final Pattern BOOT_KEY = Pattern.compile("(?m)^BOOT_KEY='.*/([0-9a-f]+)'$");

  private UserData() {}

  /** The name of the boot file that this user data fetches, if it is ours and not a bastion's. */
  public static Optional<String> bootFileIn(byte[] userData) {
    try (InputStream plain = new ByteArrayInputStream(userData);
        InputStream in =
            userData.length > 1 && userData[0] == 0x1f
                ? new java.util.zip.GZIPInputStream(plain)
                : plain) {
      return BOOT_KEY
          .matcher(new String(in.readNBytes(LIMIT * 100), UTF_8))
          .results()
          .map(found -> found.group(1))
          .findFirst();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The script that fetches the boot file. */
  static String loader(
      AwsCluster cluster,
      InstanceGroup group,
      Surroundings around,
      BootFile file,
      LateValues late) {
    String prefix = around.store().prefix();
    Registry.Proxy proxy = group.node().settings().registry().proxy();
    StringJoiner settings =
        new StringJoiner("\n", "", "\n")
            .add(Scripts.set("REGION", cluster.region()))
            .add(
                Scripts.set(
                    "DOMAIN",
                    cluster.region().startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com"))
            .add(Scripts.set("BUCKET", around.store().name()))
            .add(Scripts.set("BUCKET_REGION", around.storeRegion()))
            .add(Scripts.set("STATUS", prefix + cluster.layout().status(group.role())))
            .add(Scripts.set("BOOT", file.name()))
            .add(Scripts.set("BOOT_KEY", prefix + file.key()))
            .add(Scripts.set("BOOT_SHA256", file.sha256()))
            .add(Scripts.set("PROXY", proxy(group).replaceFirst("//.*@", "//")))
            .add(Scripts.set("DIRECT", String.join(",", proxy.exceptions())));
    for (EtcdMember member : NodeSettings.members(cluster)) {
      settings.add(
          Scripts.set(
              NodeSettings.variable(cluster, member),
              requireNonNull(late.memberAddresses().get(member.name()), member.name())));
    }
    if (group.role() == GroupRole.CONTROL_PLANE) {
      settings.add(Scripts.set("BALANCER", late.balancer().toLowerCase(Locale.ROOT)));
    }
    return Sh.lines(
        "#!/bin/bash",
        "set -eu",
        "mkdir -p /etc/slipway",
        file("instance.sh", settings + Scripts.bare("aws.sh")),
        file("load.sh", Scripts.bare("load.sh")),
        Scripts.bare("launch.sh"));
  }

  /** Its URL, with its login; "" for none. */
  static String proxy(InstanceGroup group) {
    Registry.Proxy proxy = group.node().settings().registry().proxy();
    return (proxy.https().isSet() ? proxy.https() : proxy.http()).reveal();
  }

  /** The loader, or "" for none, with the user's parts. It is compressed only where it must be. */
  static byte[] pack(String loader, List<NodeSetup.Part> users) {
    byte[] plain = (users.isEmpty() ? loader : multipart(loader, users)).getBytes(UTF_8);
    if (plain.length <= LIMIT) {
      return plain;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  private static String multipart(String loader, List<NodeSetup.Part> users) {
    List<NodeSetup.Part> parts = new ArrayList<>(users);
    if (!loader.isEmpty()) {
      parts.addFirst(new NodeSetup.Part(NAME, "text/x-shellscript", loader));
    }
    // No content can hold its own digest.
    String boundary =
        Sha256.of(parts.stream().map(NodeSetup.Part::content).collect(Collectors.joining()))
            .substring(0, 32);
    StringBuilder text =
        new StringBuilder(
            "Content-Type: multipart/mixed; boundary=\"" + boundary + "\"\nMIME-Version: 1.0\n");
    for (NodeSetup.Part part : parts) {
      boolean ascii = part.content().chars().allMatch(code -> code < 128);
      text.append(
          "\n--%s\nContent-Type: %s; charset=utf-8\nContent-Transfer-Encoding: %s\nContent-Disposition: attachment; filename=\"%s\"\n\n%s"
              .formatted(
                  boundary,
                  inHeader(part.type()),
                  ascii ? "7bit" : "base64",
                  inHeader(part.name()),
                  ascii
                      ? part.content()
                      : Base64.getMimeEncoder().encodeToString(part.content().getBytes(UTF_8))));
    }
    return text.append("\n--").append(boundary).append("--\n").toString();
  }

  private static String inHeader(String text) {
    return text.replaceAll("[^ -~]|[\"\\\\;]", "_");
  }

  private static String file(String name, String text) {
    String end = "END_" + Sha256.of(text).substring(0, 16);
    return "cat >/etc/slipway/%s <<'%s'\n%s%2$s".formatted(name, end, text);
  }
}
