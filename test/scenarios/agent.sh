# The scenarios' agent. It keeps each brief that it is given, then runs the script that a test left for its issue, or builds.
folder=$1
echo "$PLATE_WORK $PLATE_ISSUE" >> "$folder/runs"
cat > "$folder/$PLATE_ISSUE.brief"

build() {
  echo "export const value = $PLATE_ISSUE;" > "src/t$PLATE_ISSUE.mjs"
  cat > "test/t$PLATE_ISSUE.test.mjs" <<END
import assert from 'node:assert';
import test from 'node:test';
import { value } from '../src/t$PLATE_ISSUE.mjs';

test('Step $PLATE_ISSUE works', () => assert.equal(value, $PLATE_ISSUE));
END
}

if [ -f "$folder/$PLATE_ISSUE.sh" ]; then . "$folder/$PLATE_ISSUE.sh"; elif [ "$PLATE_WORK" != review ] && [ "$PLATE_WORK" != reaim ]; then build; fi
