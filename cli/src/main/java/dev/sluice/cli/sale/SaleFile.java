package dev.sluice.cli.sale;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.cli.terminal.Failure;
import dev.sluice.common.model.Fields;
import dev.sluice.common.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * Reads a sale's JSON as editors save it: in any Unicode encoding, with comments and trailing
 * commas.
 */
final class SaleFile {
  private SaleFile() {}

  static ObjectNode read(Path file) {
    try (InputStream in = InputFile.open(file)) {
      JsonNode json =
          Json.MAPPER
              .reader()
              .withFeatures(
                  JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
              .readTree(in);
      if (json instanceof ObjectNode sale) {
        return sale;
      }
      throw Failure.cannotRun(
          file + " must hold one JSON object. `sluice sale create --help` has an example.");
    } catch (JsonProcessingException e) {
      String hint = file.toString().matches("(?i).*\\.[ct]sv") ? " Give a CSV with --items." : "";
      throw Failure.cannotRun(file + " " + Fields.complaint(e) + hint);
    } catch (IOException e) {
      throw Failure.file("read", file, e);
    }
  }
}
