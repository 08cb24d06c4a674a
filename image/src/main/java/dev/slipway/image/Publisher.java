package dev.slipway.image;

import com.google.cloud.tools.jib.api.CacheDirectoryCreationException;
import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.LogEvent;
import com.google.cloud.tools.jib.api.RegistryException;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts contents on a base image and pushes the result. Only one may push at a time in a JVM. */
public final class Publisher {
  /** Has glibc, the libraries that JDKs link to, and CAs; has no shell and no Java. */
  public static final String DEFAULT_BASE = "gcr.io/distroless/java-base-debian13:nonroot";

  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  private final Map<String, String> environment;
  private final ImageReference target;
  private final ImageReference base;
  private final boolean insecure;

  /**
   * Touches neither the network nor the disk.
   *
   * @param target {@code REGISTRY[/NAME[:TAG]]}
   * @param insecure whether plain HTTP and unverified certificates will do
   */
  public Publisher(
      Map<String, String> environment,
      String target,
      String defaultTag,
      String base,
      boolean insecure) {
    this.environment = environment;
    this.target = ImageNames.target(target, defaultTag);
    this.base = ImageNames.parse("--base", base);
    this.insecure = insecure;
  }

  /** Where runtimes and layers are kept between pushes. */
  public Path cache() {
    return Folders.of(environment).cache().resolve("image");
  }

  /** Fails within seconds if a registry is out of reach, before any long work. */
  public void checkRegistries() {
    List<Finding> findings =
        Stream.of(target, base)
            .map(ImageReference::getRegistry)
            .filter(registry -> !registry.isEmpty())
            .distinct()
            .flatMap(registry -> Knock.on(registry, environment, insecure).stream())
            .toList();
    if (!findings.isEmpty()) {
      throw new Failure(findings);
    }
  }

  /** Returns {@code REGISTRY/NAME:TAG@DIGEST}. */
  public String push(Contents contents) throws IOException, InterruptedException {
    Logins logins = new Logins(environment, target.getRegistry());
    AtomicFiles.createFolders(cache());
    Containerizer destination =
        Containerizer.to(logins.attachedTo(target))
            .setToolName("slipway")
            .setAllowInsecureRegistries(insecure)
            .setBaseImageLayersCache(cache().resolve("base"))
            .setApplicationLayersCache(cache().resolve("layers"))
            .addEventHandler(LogEvent.class, event -> LOG.debug("{}", event.getMessage()));
    var image = contents.addTo(Jib.from(logins.attachedTo(base)));
    try (JvmNetwork _ = new JvmNetwork(environment, insecure)) {
      return target.toStringWithQualifier() + "@" + image.containerize(destination).getDigest();
    } catch (ExecutionException e) {
      throw refused(Objects.requireNonNullElse(e.getCause(), e));
    } catch (RegistryException | CacheDirectoryCreationException | IOException e) {
      throw refused(e);
    }
  }

  private Failure refused(Throwable cause) {
    return new Failure(Refusals.of(cause, target.toString(), base.toString()));
  }
}
