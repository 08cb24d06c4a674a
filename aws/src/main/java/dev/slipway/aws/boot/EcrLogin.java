package dev.slipway.aws.boot;

import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.Items;
import dev.slipway.cluster.recipe.NodeFile;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.Kubernetes.Flag;
import dev.slipway.cluster.spec.Version;
import java.util.List;

/** Lets a kubelet pull from ECR as its instance's role, which it cannot do by itself. */
final class EcrLogin {

  private static final String CONFIG = "/etc/slipway/credential-providers.yaml";
  private static final String FOLDER = "/usr/local/libexec/slipway";

  static final List<Flag> FLAGS =
      List.of(
          new Flag("image-credential-provider-config", CONFIG),
          new Flag("image-credential-provider-bin-dir", FOLDER));

  private EcrLogin() {}

  static Item item(Version kubernetes) {
    // A login lasts twelve hours.
    String config =
        """
        apiVersion: kubelet.config.k8s.io/%1$s
        kind: CredentialProviderConfig
        providers:
        - name: ecr
          apiVersion: credentialprovider.kubelet.k8s.io/%1$s
          defaultCacheDuration: 6h
          matchImages: ["*.dkr.ecr.*.amazonaws.com", "*.dkr.ecr.*.amazonaws.com.cn", "*.dkr.ecr-fips.*.amazonaws.com"]
        """
            .formatted(kubernetes.atLeast(1, 26) ? "v1" : "v1beta1");
    String program =
        Sh.lines(
            "#!/bin/bash",
            ". /etc/slipway/instance.sh",
            Scripts.named("ecr.sh"),
            "provide_login\n");
    return Items.files(
        "ecr-login",
        "Let the kubelet log in to ECR",
        new NodeFile(FOLDER + "/ecr", program, "0755"),
        NodeFile.plain(CONFIG, config));
  }
}
