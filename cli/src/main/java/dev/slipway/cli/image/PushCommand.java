package dev.slipway.cli.image;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.image.Contents;
import dev.slipway.image.JavaRuntime;
import dev.slipway.image.Publisher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "push",
    description = "Build the image without Docker, push it, and print its name for --image.")
final class PushCommand extends ReportingCommand {
  @Parameters(
      paramLabel = "REGISTRY[/NAME[:TAG]]",
      description = "Where to push. NAME defaults to slipway, and TAG to this version.")
  String target = "";

  @Option(
      names = "--base",
      paramLabel = "IMAGE",
      description = "An image with glibc to build on. The default is ${DEFAULT-VALUE}.")
  String base = Publisher.DEFAULT_BASE;

  @Option(
      names = "--jdk",
      paramLabel = "FOLDER",
      description = "A JRE or JDK for Linux to copy in, if the nodes are unlike this machine.")
  @Nullable Path jdk;

  @Option(
      names = {"--insecure", "--plain-http"},
      description = "Accept plain HTTP and unverified certificates, and send logins over them.")
  boolean insecure;

  @Spec @Nullable CommandSpec spec;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    CommandSpec program = requireNonNull(spec).root();
    String version = program.version()[0].replaceFirst(".* ", "");
    Publisher publisher = new Publisher(environment(), target, version, base, insecure);
    publisher.checkRegistries();
    JavaRuntime runtime =
        jdk != null
            ? JavaRuntime.at(jdk)
            : JavaRuntime.linked(
                Path.of(System.getProperty("java.home")), publisher.cache(), report::note);
    Path helm = HelmSupply.forLinux(runtime.architecture(), environment(), report::note);
    List<Path> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.isEmpty())
            .map(Path::of)
            .toList();
    String platform = "linux/" + runtime.architecture();
    report.note("Building and pushing the image for " + platform);
    String image =
        publisher.push(
            new Contents(runtime, helm, classPath, program.userObject().getClass().getName()));
    report.field("image", image);
    report.field("platform", platform);
    report.line(image);
  }
}
