package dev.slipway.aws.addons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.yaml.Yaml;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Set;

/** The first cluster of kOps's guide, with edits. */
public final class Cases {
  private Cases() {}

  /** Each pair is a text of the file, and what replaces it. */
  public static KopsFiles.Result read(String... pairs) {
    String text =
        Yaml.text(Path.of(System.getProperty("slipway.root"), "cases", "aws-one-worker.yaml"));
    for (int i = 0; i < pairs.length; i += 2) {
      assertThat(text).contains(pairs[i]);
      text = text.replace(pairs[i], pairs[i + 1]);
    }
    return KopsFiles.of(Yaml.read("cluster.yaml", text), LocalDate.of(2026, 1, 1));
  }

  public static AwsCluster cluster(String... pairs) {
    return read(pairs).orThrow(Set.of()).getFirst();
  }
}
