// build.sh runs this, with the version, once the modules are compiled.
import { notices } from "./notices.ts";
import { makePackage } from "./package.ts";
import { makePage } from "./page.ts";

const version = process.argv[2] ?? "";
const licences = notices(version);
makePackage(version, licences);
makePage(version, licences);
