package dev.slipway.image;

import dev.slipway.cluster.blueprint.Artifacts;
import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.download.Archives;
import dev.slipway.core.download.Downloader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The Helm that goes into the image, which need not run on this machine. */
public final class LinuxHelm {
  private LinuxHelm() {}

  /** Downloads and unpacks it, unless the cache has it. */
  public static Path obtain(
      String architecture, Map<String, String> environment, Consumer<String> status)
      throws InterruptedException {
    Downloader downloader = new Downloader(environment);
    boolean china = "cn".equals(environment.get("KKZONE"));
    Registry makers =
        new Registry("", "", Map.of(), List.of(), Map.of(), "", china, Registry.Proxy.NONE);
    Path packed =
        downloader.fetch(
            Artifacts.helm(makers, Choices.helm(downloader), "linux", architecture), status);
    Path binary = packed.resolveSibling("helm");
    if (binary.toFile().lastModified() < packed.toFile().lastModified()) {
      Archives.extract(packed, Map.of("linux-" + architecture + "/helm", binary));
    }
    return binary;
  }
}
