//! A repository with releases, a merged branch, a renamed file, a removed function and two authors.

use crate::history::mailer::{GATEWAY, SEND, change, change_as, mailer};
use crate::user::User;

const STAMPS: &str = "import math\n\n\ndef stamp_fee(grams):\n    return math.ceil(grams / 20) * 85\n";
const FAX: &str = "def fax_letter(letter, number):\n    return dial(number).transmit(letter)\n";

pub fn post_office() -> User {
    let user = mailer();
    user.git(&["remote", "add", "origin", "https://github.com/example/mailer"]);
    change(&user, "fax.py", FAX, "Add faxing");
    user.git(&["tag", "--annotate", "v1.0.0", "--message", "The first"]);

    user.git(&["switch", "--create", "stamps"]);
    change_as(
        &user,
        "Bo Chen",
        "fees.py",
        &STAMPS.replace("math.ceil(grams / 20)", "grams / 20"),
        "Add stamps",
    );
    change_as(
        &user,
        "Bo Chen",
        "fees.py",
        STAMPS,
        "Round the fee of a stamp up\n\nThe counter sells only whole stamps. Fixes #7.",
    );
    user.git(&["switch", "main"]);
    let slower = SEND.replace("sleep(1)", "sleep(7)");
    change(&user, "sender.py", &slower, &format!("Slow down\n\n{GATEWAY}"));
    user.git(&["merge", "--no-ff", "stamps", "--message", "Merge pull request #12 from example/stamps"]);
    user.git(&["tag", "v1.1.0"]);

    user.git(&["switch", "--create", "maintenance"]);
    change(&user, "NOTES.md", "Only on the maintenance branch.\n", "Note the old line");
    user.git(&["tag", "v1.1.1"]);
    user.git(&["switch", "main"]);
    user.git(&["mv", "fees.py", "stamps.py"]);
    user.git(&["rm", "fax.py"]);
    change(
        &user,
        ".mailmap",
        "Bo B. Chen <Bo.Chen@example.invalid>\n",
        "Remove faxing\n\nNobody has a fax machine any more.",
    );
    change(
        &user,
        "sender.py",
        &slower.replace("gateway.post(item)", "gateway.post(item, stamp_fee(item.grams))"),
        "Pay for each item",
    );
    user
}
