import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { moduleOf } from "../../src/languages/unreal/module";
import { readRules } from "../../src/languages/unreal/rules/classes";
import { classesNamed } from "../../src/languages/unreal/rules/lookup";
import { rules } from "./project";

const PATH = "Source/Game/Game.Build.cs";

function read(source) {
  const file = readRules(source, "Game");
  return moduleOf(PATH, file, (name) => classesNamed(name, [PATH], () => file));
}

/** The dependencies, sorted, or `*` for every module. `L` is short for a dependency list. */
function dependencies(statements, members = "", others = "") {
  const source = rules("Game", statements).replace(/\}\n$/, () => `${members}\n}\n${others}`);
  return listOf(source);
}

function listOf(source) {
  const module = read(source.replace(/\bL\b/g, "PrivateDependencyModuleNames"));
  return module.unreadAt ? "*" : [...new Set(module.dependencies.map(({ name }) => name))].sort().join(" ");
}

describe("finds both modules", () => {
  test.for([
    ['L.Add("A"); PublicDependencyModuleNames.Add(@"B");'],
    ['DynamicallyLoadedModuleNames.Add("A"); PublicIncludePathModuleNames.Add($"B");'],
    ['L.AddRange(new string[2] { "A", "B", });'],
    ['L.AddRange(new System.Collections.Generic.List<string>() { "A", """B""" });'],
    ['L.AddRange(new List<string>(new[] { "A" }) { "B" });'],
    ['string[] More = ["B"]; L.AddRange(["A", ..More]);'],
    ['List<string> Names = new() { "A" }; Names.Add("B"); L.AddRange(Names.Distinct().ToArray());'],
    ['var Names = new List<string>(4); Names.Insert(0, "A"); Names[0] = "B"; this.L.AddRange(Names);'],
    ['L = new List<string> { "A", nameof(B) };'],
    ['L.AddRange(new[] { "A" }.Concat(new[] { "B" }));'],
    ['L.AddRange(bServer ? Array.Empty<string>() : bEditor ? new[] { "A" } : (string[])["B"]);'],
    ['L.Add(Target.Name == "C" ? "A" : "B");'],
    ['L.Add(Target.Type switch { TargetType.Server => "A", _ => "B" });'],
    ['switch (Target.Name) { case "C": L.Add("A"); break; default: L.Add("B"); break; }'],
    ['(bPublic ? PublicDependencyModuleNames : L).Add("A"); if (b) L.Add("B");'],
    ['var Mine = L; var Again = Mine; Again.Add("A"); Mine.Add("B");'],
    ['var Names = new[] { "A", "B" }; for (int i = 0; i < Names.Length; i++) L.Add(Names[i]);'],
    ['var Names = new List<string> { "A", "B" }; Names.ForEach(Name => L.Add(Name));'],
    ['const string One = "A", Two = "B"; L.Add(One); L.Add(Two);'],
    ['L.AddRange(new[] {\n#if UE_5_0_OR_LATER // don\'t\n"A"\n#else\n"B"\n#endif\n});'],
    ['\n#if X\nif (a) {\n#elif Y\nif (b) { L.Add("B");\n#endif\nL.Add("A"); }'],
    ['L.Add("A"); Log(\'"\', \'\\\'\', @"C:\\", $"{Map["}"]} {{"); L.Add("B");'],
    ['L.Add("A"); L.Remove("A"); if (!L.Contains("C")) L.Add("B"); Console.WriteLine(string.Join(",", L));'],
    ['AddEngineThirdPartyPrivateStaticDependencies(Target, "A", "B");'],
    ['void Use(string Name) { L.Add(Name); } Use("A"); Use(Name: "B");'],
    ['Use(Target, "A", "B");', "void Use(ReadOnlyTargetRules Target, params string[] Names) => L.AddRange(Names);"],
    ["L.AddRange(Names());", 'static IEnumerable<string> Names() { yield return "A"; yield return "B"; }'],
    ["L.Add(One); L.Add(Two);", 'string One => "A"; string Two { get { return "B"; } }'],
    ["L.Add(One); L.Add(Two());", 'string One { get; } = "A"; string Two() => "B";'],
    ["Fill(L);", 'void Fill(List<string> Into) { Into.Add("A"); Into.Add("B"); }'],
    ['GetType().GetMethod("Win64").Invoke(this, null);', 'void Win64() { L.Add("A"); L.Add("B"); }'],
    ["L.AddRange(Shared.Names);", "", 'static class Shared { public static readonly string[] Names = { "A", "B" }; }'],
    [
      'L.AddOnce("A"); Shared.AddOnce(L, "B");',
      "",
      "static class Shared { public static void AddOnce(this List<string> Into, string Name) { Into.Add(Name); } }",
    ],
    [
      'L.Add("A"); if (Other.bOn) L.Add("B");',
      "",
      'class Other : ModuleRules { public static bool bOn = true; public Other() { L.Add("C"); } }',
    ],
  ])("%s", ([statements, members, others]) => {
    expect(dependencies(statements, members, others)).toBe("A B");
  });
});

describe("depends on every module", () => {
  test.for([
    ['L.Add("Online" + Target.Platform);'],
    ['L.Add($"Online{Target.Platform}");'],
    ['var Name = "A"; Name += "Editor"; L.Add(Name);'],
    ['var Name = "A"; L.Add(Target.Name);'],
    ['var Name = "A"; Config.GetString("Key", out Name); L.Add(Name);'],
    ['{ var Name = "A"; } if (Setting is string Name) L.Add(Name);'],
    ['{ var Name = "A"; } foreach (var (Name, On) in Table) L.Add(Name);'],
    ['{ var Name = "A"; } Action<string> Use = Name => L.Add(Name); Use("B");'],
    ['{ var Name = "A"; } Table.Each((Name, On) => L.Add(Name));'],
    ["L.AddRange(\"A,B\".Split(','));"],
    ['L.AddRange(new[] { "A" }.Select(Name => Name + "Editor"));'],
    ['L.AddRange(from Name in new[] { "A" } select Name + "Editor");'],
    ["L.AddRange(new StudioList());"],
    ["foreach (var Folder in Directory.GetDirectories(PluginDirectory)) L.Add(Folder);"],
    ["Names.ForEach(L.Add);"],
    ["Studio.Configure(this);"],
    ['L.AddOnce("A");'],
    ["Studio.Fill(L);"],
    ["Studio.AddDefaults(L);"],
    ['var Names = new List<string> { "A" }; Studio.Fill(Names); L.AddRange(Names);'],
    ['Use("A"); Names.ForEach(Use);', "void Use(string Name) { L.Add(Name); }"],
    ["L.Add(Unset);"],
  ])("%s", ([statements, members]) => {
    expect(dependencies(statements, members)).toBe("*");
  });
});

test("passes arguments to a base class, and runs only the inherited methods that are called", () => {
  const source = `namespace Farm { abstract class Shared : UnrealBuildTool.ModuleRules {
    protected Shared(ReadOnlyTargetRules Target, string Extra) : base(Target) { L.Add(Extra); }
    protected void UseB() { L.Add("B"); }
    protected void UseC() { L.Add("C"); } }
    class Game : Shared, IDisposable { public Game(ReadOnlyTargetRules Target) : base(Target, "A") { UseB(); } } }`;
  expect(listOf(source)).toBe("A B");
});

test("reads a primary constructor's arguments, and classes that inherit in a circle", () => {
  const shared = "class Shared : ModuleRules { public Shared(Rules Target, string Extra) { L.Add(Extra); } }";
  expect(listOf(`${shared} class Game(Rules Target) : Shared(Target, "A") { }`)).toBe("A");
  expect(listOf('class Game : Other { Game() { L.Add("A"); } } class Other : Game { }')).toBe("A");
});

test("reads statements that stand in no class", () => {
  expect(listOf('L.AddRange(new string[] { "A", "B" });')).toBe("A B");
});

test.for([
  ['L.Add("A);\n', "a string is never closed", 6],
  ["/* L", "a comment is never closed", 6],
  ["L.Add(];", 'unexpected "]"', 6],
  ["if (a) {", '"{" is never closed', 3],
])("says where %j breaks the file", ([statements, message, line]) => {
  expect(readRules(rules("Game", statements), "Game").problem).toEqual({ message, line });
});

describe("survives", () => {
  const words = `class Game Shared ModuleRules static using new this base return in is out ref switch get params nameof List
    string Names Add AddRange Concat ForEach Empty PrivateDependencyModuleNames PrivateIncludePaths "A" $"{a}" @"b"
    . ?. , ; : ? ?? = += => < > .. !`;
  const word = fc.constantFrom(...words.split(/\s+/), "\n#if A\n", "\n#else\n", "\n#endif\n");
  const { run } = fc.letrec((tie) => ({
    run: fc
      .array(fc.oneof({ depthSize: "small" }, { arbitrary: word, weight: 4 }, tie("group")))
      .map((items) => items.join(" ")),
    group: fc.tuple(fc.constantFrom("()", "[]", "{}"), tie("run")).map(([pair, inside]) => pair[0] + inside + pair[1]),
  }));
  const settings = { seed: 4, numRuns: 3000 };

  test("any balanced statements, and keeps the dependency before them", () => {
    const keepsIt = (noise) => {
      const module = read(rules("Game", `PublicDependencyModuleNames.Add("Kept"); { ${noise} }`));
      return module.unreadAt !== undefined || module.dependencies.some(({ name }) => name === "Kept");
    };
    fc.assert(fc.property(run, keepsIt), settings);
  });

  test("any text spliced into a rules file, with facts that are plain data", () => {
    const source = rules(
      "Game",
      'var Names = new[] { "A", $"{B}" }; /* c */ PublicDependencyModuleNames.AddRange(Names);',
    );
    const noise = fc.oneof(
      run,
      fc.string({ unit: "binary" }),
      fc.string({ unit: fc.constantFrom(..."\"'@$\\{}/*#\n") }),
    );
    fc.assert(
      fc.property(fc.nat(source.length), fc.nat(12), noise, (at, cut, text) => {
        const broken = source.slice(0, at) + text + source.slice(at + cut);
        const file = readRules(broken, "Game");
        expect(JSON.parse(JSON.stringify(file))).toEqual(file);
        if (file.problem) expect(read(broken).unreadAt).toBe(file.problem.line);
        else read(broken);
      }),
      settings,
    );
  });

  test.for([
    "(",
    "a ? b : ",
    "a = ",
    "a.b().",
    "return ",
    "int F() => ",
    "$",
    "@",
    '"',
    "a.",
    "x => ",
    "L.Add(x);",
    "void F(int a) { F(a); } ",
  ])("%j repeated 20,000 times", (piece) => {
    expect(read(rules("Game", `${piece.repeat(20_000)};`)).name).toBe("Game");
  });
});
