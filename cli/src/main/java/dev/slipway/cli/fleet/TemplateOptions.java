package dev.slipway.cli.fleet;

import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The words that name a template on the hub, as a mixin. */
final class TemplateOptions {
  record Named(String kind, String namespace, String name) {}

  @Parameters(
      paramLabel = "KIND/NAME",
      arity = "1..2",
      description = "As kubectl takes it, such as deployment/nginx.")
  List<String> words = List.of();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Its namespace. Default: default.")
  String namespace = "default";

  Named named(Function<String, ParameterException> wrongUsage) {
    String[] target = String.join("/", words).split("/", -1);
    if (target.length != 2 || target[0].isEmpty() || target[1].isEmpty() || namespace.isEmpty()) {
      throw wrongUsage.apply("Name the object as KIND/NAME, such as deployment/nginx");
    }
    return new Named(target[0], namespace, target[1]);
  }
}
