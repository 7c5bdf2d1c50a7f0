#include "warehouse/snowflake/redaction.h"

#include <gtest/gtest.h>

namespace lauter::warehouse::snowflake {
namespace {

TEST(SnowflakeErrors, LoseTheValuesOfRows) {
  for (const auto& [message, shown] : std::initializer_list<std::pair<const char*, const char*>>{
           {"100090 (42P18): Duplicate row detected during DML action\nRow Values: [1, \"a]\nDate 'b\", [2]]",
            "100090 (42P18): Duplicate row detected during DML action\nRow Values: [redacted]"},
           {"Row Values: [1, \"cut sho", "Row Values: [redacted"},
           {"Duplicate field key 'it's\nsecret'", "Duplicate field key '[redacted]'"},
           {"Numeric value 'ann' is x' is not recognized", "Numeric value '[redacted]' is not recognized"},
           {"String 'Row Values: [x]' is too long and would be truncated",
            "String '[redacted]' is too long and would be truncated"},
           {"User character length limit (3) exceeded by string 'ann lee'",
            "User character length limit (3) exceeded by string '[redacted]'"},
           {"Number out of representable range: type FIXED[SB2](3,0){not null}, value 12345",
            "Number out of representable range: type FIXED[SB2](3,0){not null}, value [redacted]"},
           {"The following string is not a legal hex-encoded value: 'ann'",
            "The following string is not a legal hex-encoded value: '[redacted]'"},
           {"Failed to cast variant value \"a to b\" to FIXED",
            "Failed to cast variant value [redacted] to FIXED"},
       }) {
    EXPECT_EQ(without_row_values(message), shown);
  }
}

TEST(SnowflakeErrors, KeepNames) {
  constexpr auto message = "SQL compilation error: error line 1 at position 7\ninvalid identifier 'DATE'";
  EXPECT_EQ(without_row_values(message), message);
}

}  // namespace
}  // namespace lauter::warehouse::snowflake
