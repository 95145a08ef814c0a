streams:
  kind: quality
  function: filtering.streams
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures streams
  commit: de66118
  date: '2027-01-04'
  tables:
  - name: streams
    headings: [Stream, System, Found, Central F1]
    rows:
    - - New York Times
      - Any match of the paper's names
      - {value: 0.644244, low: 0.527818, high: 0.760078}
      - {value: 0.584728, low: 0.490161, high: 0.677321}
    - - New York Times
      - Any match that Byname keeps
      - {value: 0.970108, low: 0.938911, high: 0.991438}
      - {value: 0.790768, low: 0.740567, high: 0.836609}
    - - New York Times
      - '**Default**'
      - {value: 0.970108, low: 0.938911, high: 0.991438}
      - {value: 0.792598, low: 0.742705, high: 0.837487}
    - - Guardian
      - Any match of the paper's names
      - {value: 0.688352, low: 0.522547, high: 0.852677}
      - {value: 0.313979, low: 0.22903, high: 0.406993}
    - - Guardian
      - Any match that Byname keeps
      - {value: 0.999835, low: 0.999504, high: 1.0}
      - {value: 0.388281, low: 0.323813, high: 0.454963}
    - - Guardian
      - '**Default**'
      - {value: 0.999835, low: 0.999504, high: 1.0}
      - {value: 0.726632, low: 0.658042, high: 0.787874}
    - - Reuters
      - Any match of the paper's names
      - {value: 0.917375, low: 0.88197, high: 0.947772}
      - {value: 0.722881, low: 0.689853, high: 0.752806}
    - - Reuters
      - The paper's cascade, forest
      - {value: 0.917375, low: 0.88197, high: 0.947772}
      - {value: 0.76513, low: 0.729781, high: 0.796281}
    - - Reuters
      - The paper's cascade, committee
      - {value: 0.917375, low: 0.88197, high: 0.947772}
      - {value: 0.761609, low: 0.725831, high: 0.792738}
    - - Reuters
      - Any match that Byname keeps
      - {value: 0.982623, low: 0.962574, high: 0.994486}
      - {value: 0.745372, low: 0.717952, high: 0.772221}
    - - Reuters
      - '**Default**'
      - {value: 0.982623, low: 0.962574, high: 0.994486}
      - {value: 0.812019, low: 0.783023, high: 0.839472}
    - - 'Guardian, wide: entities worked on'
      - '**Default**'
      - {value: 0.967266, low: 0.929048, high: 0.996133}
      - {value: 0.680891, low: 0.62977, high: 0.735267}
    - - 'Guardian, wide: entities worked on'
      - The default's run file, without hindsight
      - {value: 0.951564, low: 0.910092, high: 0.986152}
      - {value: 0.667732, low: 0.616272, high: 0.723929}
    - - 'Guardian, wide: the third set aside'
      - '**Default**'
      - {value: 0.961957, low: 0.902174, high: 1.0}
      - {value: 0.600515, low: 0.509501, high: 0.684678}
    - - 'Guardian, wide: the third set aside'
      - The default's run file, without hindsight
      - {value: 0.94837, low: 0.891304, high: 0.991848}
      - {value: 0.600323, low: 0.51128, high: 0.68267}
  - name: gains
    headings: [Stream, Comparison, Difference in central F1]
    rows:
    - - New York Times
      - 'Names alone: Byname''s against the paper''s, with no classifier'
      - {value: 0.20604, format: '{:+.3f}', low: 0.103889, high: 0.30519}
    - - New York Times
      - 'The classifier: the default against any match that Byname keeps'
      - {value: 0.00183, format: '{:+.3f}', low: -0.000126, high: 0.004046}
    - - New York Times
      - 'Both: the default against the paper''s names'
      - {value: 0.20787, format: '{:+.3f}', low: 0.106839, high: 0.306658}
    - - Guardian
      - 'Names alone: Byname''s against the paper''s, with no classifier'
      - {value: 0.074301, format: '{:+.3f}', low: 0.013312, high: 0.143113}
    - - Guardian
      - 'The classifier: the default against any match that Byname keeps'
      - {value: 0.338352, format: '{:+.3f}', low: 0.259856, high: 0.410632}
    - - Guardian
      - 'Both: the default against the paper''s names'
      - {value: 0.412653, format: '{:+.3f}', low: 0.324571, high: 0.501642}
    - - Reuters
      - 'Names alone: Byname''s against the paper''s, with no classifier'
      - {value: 0.02249, format: '{:+.3f}', low: 0.004928, high: 0.046394}
    - - Reuters
      - 'The classifier: the default against any match that Byname keeps'
      - {value: 0.066647, format: '{:+.3f}', low: 0.048905, high: 0.084598}
    - - Reuters
      - 'Both: the default against the paper''s names'
      - {value: 0.089137, format: '{:+.3f}', low: 0.063315, high: 0.117864}
    - - Reuters
      - The default against the paper's cascade, forest
      - {value: 0.046888, format: '{:+.3f}', low: 0.023214, high: 0.074359}
identity:
  kind: quality
  function: filtering.bearers
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures identity
  commit: de66118
  date: '2027-01-04'
  tables:
  - name: everyday
    headings: [Headlines, Judged rightly]
    rows:
    - - {value: 21, format: '{:,.0f}'}
      - {value: 21, format: '{:,.0f}'}
  - name: linking
    headings: [Byname knows, Right bearer kept, Balanced accuracy, Against the row above]
    rows:
    - - The entity's description
      - {value: 0.825581, low: 0.788372, high: 0.862791}
      - {value: 0.741389, low: 0.718878, high: 0.763193}
      - ''
    - - Its rivals' descriptions too
      - {value: 0.783721, low: 0.744186, high: 0.823256}
      - {value: 0.766549, low: 0.742531, high: 0.790073}
      - {value: 0.02516, format: '{:+.3f}', low: 0.014062, high: 0.036243}
  - name: john-smiths
    headings: [System, Mean F1, Worst of the five, Against any match]
    rows:
    - - Any match of the name
      - {value: 0.245418, low: 0.115746, high: 0.44071}
      - {value: 0.080808}
      - ''
    - - Each tracked alone
      - {value: 0.805851, low: 0.532421, high: 0.970881}
      - {value: 0.26087}
      - {value: 0.560432, format: '{:+.3f}', low: 0.305241, high: 0.814727}
    - - All five tracked
      - {value: 0.835687, low: 0.590034, high: 0.977886}
      - {value: 0.347826}
      - {value: 0.590268, format: '{:+.3f}', low: 0.344543, high: 0.835642}
corrections:
  kind: quality
  function: filtering.corrected
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures corrections
  commit: b6c0b4f
  date: '2027-01-04'
  tables:
  - name: corrections
    headings: [Stream, Corrections, Number, Later F1 without them, Change]
    rows:
    - - New York Times
      - False alarms, rated neutral
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.761758}
      - {value: -0.000114, format: '{:+.3f}', low: -0.000342, high: 0.0}
    - - New York Times
      - False alarms, rated neutral
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.761758}
      - {value: -0.000744, format: '{:+.3f}', low: -0.002231, high: 0.0}
    - - New York Times
      - False alarms, rated garbage
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.761758}
      - {value: 0.0, format: '{:+.3f}', low: 0.0, high: 0.0}
    - - New York Times
      - False alarms, rated garbage
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.761758}
      - {value: -0.001717, format: '{:+.3f}', low: -0.00646, high: 0.002021}
    - - New York Times
      - Misses, rated central
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.761758}
      - {value: -6.0e-05, format: '{:+.3f}', low: -0.00018, high: 0.0}
    - - New York Times
      - Misses, rated central
      - {value: 47, format: '{:,.0f}'}
      - {value: 0.761758}
      - {value: 0.001005, format: '{:+.3f}', low: -0.00012, high: 0.002624}
    - - Guardian
      - False alarms, rated neutral
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.738384}
      - {value: 0.0, format: '{:+.3f}', low: 0.0, high: 0.0}
    - - Guardian
      - False alarms, rated neutral
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.738384}
      - {value: 0.000195, format: '{:+.3f}', low: -0.005684, high: 0.00627}
    - - Guardian
      - False alarms, rated garbage
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.738384}
      - {value: 0.0, format: '{:+.3f}', low: 0.0, high: 0.0}
    - - Guardian
      - False alarms, rated garbage
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.738384}
      - {value: -0.005011, format: '{:+.3f}', low: -0.01746, high: 0.003678}
    - - Guardian
      - Misses, rated central
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.738384}
      - {value: 0.0, format: '{:+.3f}', low: 0.0, high: 0.0}
    - - Guardian
      - Misses, rated central
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.738384}
      - {value: 0.002874, format: '{:+.3f}', low: 0.0, high: 0.008621}
    - - Reuters
      - False alarms, rated neutral
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.823173}
      - {value: 0.0, format: '{:+.3f}', low: 0.0, high: 0.0}
    - - Reuters
      - False alarms, rated neutral
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.823173}
      - {value: 0.000224, format: '{:+.3f}', low: -2.9e-05, high: 0.000709}
    - - Reuters
      - False alarms, rated garbage
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.823173}
      - {value: -2.0e-06, format: '{:+.3f}', low: -6.0e-06, high: 0.0}
    - - Reuters
      - False alarms, rated garbage
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.823173}
      - {value: -0.001338, format: '{:+.3f}', low: -0.003867, high: 5.0e-06}
    - - Reuters
      - Misses, rated central
      - {value: 5, format: '{:,.0f}'}
      - {value: 0.823173}
      - {value: -2.0e-06, format: '{:+.3f}', low: -6.0e-06, high: 0.0}
    - - Reuters
      - Misses, rated central
      - {value: 100, format: '{:,.0f}'}
      - {value: 0.823173}
      - {value: -2.3e-05, format: '{:+.3f}', low: -5.7e-05, high: 0.0}
merged:
  kind: quality
  function: filtering.merged_namesakes
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures merged
  commit: b6c0b4f
  date: '2027-01-04'
  tables:
  - name: merged
    headings: [Stream, Tracked, Namesake made of, Later errors, After twenty corrections]
    rows:
    - - Guardian
      - Elon Musk
      - Donald Trump
      - {value: 674, format: '{:,.0f}'}
      - {value: 52, format: '{:,.0f}'}
    - - Guardian
      - Wes Streeting
      - Vladimir Putin
      - {value: 165, format: '{:,.0f}'}
      - {value: 11, format: '{:,.0f}'}
    - - Guardian
      - Apple Inc.
      - Liverpool
      - {value: 131, format: '{:,.0f}'}
      - {value: 33, format: '{:,.0f}'}
    - - Guardian
      - Mexico
      - India
      - {value: 89, format: '{:,.0f}'}
      - {value: 85, format: '{:,.0f}'}
    - - New York Times
      - Ukraine
      - China
      - {value: 83, format: '{:,.0f}'}
      - {value: 77, format: '{:,.0f}'}
    - - New York Times
      - Google
      - Hamas
      - {value: 209, format: '{:,.0f}'}
      - {value: 32, format: '{:,.0f}'}
changes:
  kind: quality
  function: changes.changes
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures changes
  commit: de66118
  date: '2027-01-04'
  tables:
  - name: changes
    headings: [Entities, Changes, Found, Found as `happened`, Traps, Called `happened`]
    rows:
    - - Tuning
      - '44'
      - {value: 0.863636, format: '{:.2f}', low: 0.75, high: 0.954545}
      - {value: 0.840909, format: '{:.2f}', low: 0.727273, high: 0.931818}
      - '18'
      - {value: 0.055556, format: '{:.2f}', low: 0.0, high: 0.166667}
    - - Set aside
      - '25'
      - {value: 0.68, format: '{:.2f}', low: 0.48, high: 0.84}
      - {value: 0.56, format: '{:.2f}', low: 0.36, high: 0.76}
      - '7'
      - {value: 0.142857, format: '{:.2f}', low: 0.0, high: 0.428571}
    - - All
      - '69'
      - {value: 0.797101, format: '{:.2f}', low: 0.710145, high: 0.884058}
      - {value: 0.73913, format: '{:.2f}', low: 0.637681, high: 0.84058}
      - '25'
      - {value: 0.08, format: '{:.2f}', low: 0.0, high: 0.2}
timelines:
  kind: quality
  function: timelines.coverage
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures timelines
  commit: de66118
  date: '2027-01-04'
  tables:
  - name: timelines
    headings: [Entities, Number, Timeline, The ten most confident hits]
    rows:
    - - Used to choose settings
      - {value: 11, format: '{:,.0f}'}
      - {value: 0.771212, low: 0.654508, high: 0.880303}
      - {value: 0.650253, low: 0.507323, high: 0.780303}
    - - Set aside
      - {value: 3, format: '{:,.0f}'}
      - {value: 0.733333, low: 0.4, high: 1.0}
      - {value: 0.633333, low: 0.2, high: 1.0}
    - - All
      - {value: 14, format: '{:,.0f}'}
      - {value: 0.763095, low: 0.657143, high: 0.861935}
      - {value: 0.646627, low: 0.516463, high: 0.773814}
triples:
  kind: quality
  function: triples.triples
  tolerance: {abs_tol: 0.02}
  command: python -m benchmarks.figures triples
  commit: d537ccb
  date: '2027-01-04'
  tables:
  - name: triples
    headings: [Method, Triples, Accuracy, ASD, Tau]
    rows:
    - - Random
      - {value: 677, format: '{:,.0f}'}
      - {value: 0.512555, low: 0.476398, high: 0.549708}
      - {value: 2.723781, format: '{:.2f}', low: 2.581555, high: 2.865185, slack: 3}
      - {value: 0.537645, low: 0.487569, high: 0.589914}
    - - Always 5
      - {value: 677, format: '{:,.0f}'}
      - {value: 0.685377, low: 0.646372, high: 0.725193}
      - {value: 2.159527, format: '{:.2f}', low: 2.03444, high: 2.285724, slack: 3}
      - {value: 0.45054, low: 0.432365, high: 0.467671}
    - - The paper's CosSim, on vectors of the fast recipe
      - {value: 677, format: '{:,.0f}'}
      - {value: 0.720827, low: 0.684431, high: 0.758519}
      - {value: 1.861152, format: '{:.2f}', low: 1.735471, high: 1.988084, slack: 3}
      - {value: 0.394891, low: 0.352324, high: 0.43874}
    - - The paper's LogReg, on the same vectors
      - {value: 677, format: '{:,.0f}'}
      - {value: 0.633678, low: 0.593926, high: 0.673386}
      - {value: 2.279173, format: '{:.2f}', low: 2.118517, high: 2.441475, slack: 3}
      - {value: 0.37805, low: 0.335533, high: 0.422737}
    - - '**Learned**'
      - {value: 677, format: '{:,.0f}'}
      - {value: 0.85805, low: 0.830249, high: 0.883454}
      - {value: 1.28065, format: '{:.2f}', low: 1.190112, high: 1.384206, slack: 3}
      - {value: 0.265526, low: 0.22198, high: 0.30788}
    - - Learned, less CosSim
      - {value: 677, format: '{:,.0f}'}
      - {value: 0.137223, format: '{:+.3f}', low: 0.098509, high: 0.175136}
      - {value: -0.580502, format: '{:+.2f}', low: -0.707587, high: -0.451079, slack: 3}
      - {value: -0.129365, format: '{:+.3f}', low: -0.176611, high: -0.084303}
  - name: triples-parts
    headings: ['The learned scorer, for', Triples, Accuracy, ASD, Tau]
    rows:
    - - Nationality
      - {value: 162, format: '{:,.0f}'}
      - {value: 0.888889, low: 0.841757, high: 0.931985}
      - {value: 1.26358, format: '{:.2f}', low: 1.064601, high: 1.474602, slack: 3}
      - {value: 0.331508, low: 0.246741, high: 0.422416}
    - - Profession
      - {value: 515, format: '{:,.0f}'}
      - {value: 0.84835, low: 0.816264, high: 0.880497}
      - {value: 1.286019, format: '{:.2f}', low: 1.176658, high: 1.397971, slack: 3}
      - {value: 0.22761, low: 0.185265, high: 0.27293}
    - - Persons with text
      - {value: 540, format: '{:,.0f}'}
      - {value: 0.886481, low: 0.859772, high: 0.910967}
      - {value: 1.15037, format: '{:.2f}', low: 1.059051, high: 1.248339, slack: 3}
      - {value: 0.245425, low: 0.193099, high: 0.297841}
    - - Persons without text
      - {value: 137, format: '{:,.0f}'}
      - {value: 0.745985, low: 0.683322, high: 0.810964}
      - {value: 1.794161, format: '{:.2f}', low: 1.549225, high: 2.030603, slack: 3}
      - {value: 0.319833, low: 0.238814, high: 0.410276}
    - - Persons with an article
      - {value: 434, format: '{:,.0f}'}
      - {value: 0.890783, low: 0.860787, high: 0.918928}
      - {value: 1.101382, format: '{:.2f}', low: 0.9995, high: 1.201393, slack: 3}
      - {value: 0.215596, low: 0.167899, high: 0.267281}
    - - The same, from only that article
      - {value: 434, format: '{:,.0f}'}
      - {value: 0.867742, low: 0.835512, high: 0.897021}
      - {value: 1.226267, format: '{:.2f}', low: 1.122821, high: 1.334922, slack: 3}
      - {value: 0.245693, low: 0.19428, high: 0.299779}
  - name: triples-ablations
    headings: [Change, Accuracy, ASD, Tau]
    rows:
    - - Without the lead sentence
      - {value: -0.002806, format: '{:+.3f}', low: -0.011801, high: 0.005457}
      - {value: 0.024815, format: '{:+.2f}', low: 0.001026, high: 0.048549, slack: 3}
      - {value: 0.005109, format: '{:+.3f}', low: -0.00416, high: 0.015727}
    - - Without counts of mentions
      - {value: 0.00325, format: '{:+.3f}', low: -0.001227, high: 0.008241}
      - {value: -0.005022, format: '{:+.2f}', low: -0.019287, high: 0.008768, slack: 3}
      - {value: -0.005694, format: '{:+.3f}', low: -0.010516, high: -0.001159}
    - - Without what is said of the person
      - {value: -0.009601, format: '{:+.3f}', low: -0.023068, high: 0.002695}
      - {value: 0.035007, format: '{:+.2f}', low: 0.001723, high: 0.071138, slack: 3}
      - {value: 0.007456, format: '{:+.3f}', low: -0.003251, high: 0.018746}
    - - Without trigger words
      - {value: 0.005318, format: '{:+.3f}', low: -0.002264, high: 0.013389}
      - {value: 0.00901, format: '{:+.2f}', low: -0.015063, high: 0.033028, slack: 3}
      - {value: 0.005123, format: '{:+.3f}', low: -0.004602, high: 0.016745}
    - - Without the knowledge base's statistics
      - {value: -0.00384, format: '{:+.3f}', low: -0.013234, high: 0.005316}
      - {value: 0.024815, format: '{:+.2f}', low: -0.004925, high: 0.055338, slack: 3}
      - {value: 0.016166, format: '{:+.3f}', low: -0.013085, high: 0.044436}
    - - Without offsets of values
      - {value: -0.009306, format: '{:+.3f}', low: -0.021793, high: 0.001767}
      - {value: 0.073412, format: '{:+.2f}', low: 0.033469, high: 0.114476, slack: 3}
      - {value: 0.011946, format: '{:+.3f}', low: -0.009276, high: 0.031641}
    - - Without vectors
      - {value: -0.008863, format: '{:+.3f}', low: -0.018268, high: 0.000149}
      - {value: 0.014771, format: '{:+.2f}', low: -0.009271, high: 0.041168, slack: 3}
      - {value: 0.000946, format: '{:+.3f}', low: -0.009104, high: 0.010219}
    - - Without anything known of the values
      - {value: -0.025997, format: '{:+.3f}', low: -0.045607, high: -0.006238}
      - {value: 0.15421, format: '{:+.2f}', low: 0.088559, high: 0.222034, slack: 3}
      - {value: 0.052801, format: '{:+.3f}', low: 0.012983, high: 0.090931}
    - - Without any text
      - {value: -0.101625, format: '{:+.3f}', low: -0.128918, high: -0.074115}
      - {value: 0.482866, format: '{:+.2f}', low: 0.384454, high: 0.577309, slack: 3}
      - {value: 0.109027, format: '{:+.3f}', low: 0.069131, high: 0.148712}
    - - Scores clipped to 2 to 5
      - {value: 0.01551, format: '{:+.3f}', low: 0.007513, high: 0.024782}
      - {value: 0.276219, format: '{:+.2f}', low: 0.208007, high: 0.345884, slack: 3}
      - {value: 0.014247, format: '{:+.3f}', low: -0.025902, high: 0.052845}
evidence:
  kind: quality
  function: triples_evidence.evidence
  tolerance: {abs_tol: 0.01}
  command: python -m benchmarks.figures evidence
  commit: d537ccb
  date: '2027-01-04'
  tables:
  - name: evidence
    headings: [Sentences labelled, Share that support the fact, Share of facts with any evidence]
    rows:
    - - {value: 100, format: '{:,.0f}'}
      - {value: 0.96, format: '{:.2f}', low: 0.92, high: 0.99}
      - {value: 0.722906, format: '{:.2f}'}
suggestions:
  kind: quality
  function: suggestions.suggestions
  tolerance: {abs_tol: 0.01}
  command: python -m benchmarks.figures suggestions
  commit: d537ccb
  date: '2027-01-04'
  tables:
  - name: hidden-profession
    headings: [Method, First, Against counting, Among the first three, Against counting]
    rows:
    - - Counting each profession's name
      - {value: 0.363782, low: 0.272436, high: 0.453526}
      - ''
      - {value: 0.463141, low: 0.371795, high: 0.554487}
      - ''
    - - '`suggest --min-score 0`'
      - {value: 0.689103, low: 0.604167, high: 0.767628}
      - {value: 0.325321, format: '{:+.3f}', low: 0.230729, high: 0.415104}
      - {value: 0.823718, low: 0.751562, high: 0.889423}
      - {value: 0.360577, format: '{:+.3f}', low: 0.259615, high: 0.456731}
    - - '**`suggest`, by default**'
      - {value: 0.512821, low: 0.426282, high: 0.604167}
      - {value: 0.149038, format: '{:+.3f}', low: 0.052885, high: 0.25}
      - {value: 0.560897, low: 0.471114, high: 0.647436}
      - {value: 0.097756, format: '{:+.3f}', low: 0.0, high: 0.198718}
  - name: suggestions
    headings: [Persons, Suggestions, Share of persons with one, Suggestions labelled, Share acceptable]
    rows:
    - - {value: 600, format: '{:,.0f}'}
      - {value: 252, format: '{:,.0f}'}
      - {value: 0.296667, low: 0.261667, high: 0.335}
      - {value: 50, format: '{:,.0f}'}
      - {value: 0.88, low: 0.78, high: 0.96}
variants:
  kind: quality
  function: triples_paper.variants
  tolerance: {abs_tol: 0.03}
  command: python -m benchmarks.figures variants
  commit: '9591259'
  date: '2027-01-02'
  tables:
  - name: triples-paper
    headings: [Model, Enriched, Method, Mapping, 'Nationality: accuracy', 'Nationality: ASD', 'Nationality: tau', 'Profession: accuracy', 'Profession: ASD', 'Profession: tau']
    rows:
    - - dbow
      - 'no'
      - cossim
      - lin
      - {value: 0.821}
      - {value: 1.67, format: '{:.2f}', slack: 3}
      - {value: 0.476}
      - {value: 0.666}
      - {value: 1.98, format: '{:.2f}', slack: 3}
      - {value: 0.352}
    - - dbow
      - 'no'
      - cossim
      - log
      - {value: 0.778}
      - {value: 1.78, format: '{:.2f}', slack: 3}
      - {value: 0.475}
      - {value: 0.561}
      - {value: 2.47, format: '{:.2f}', slack: 3}
      - {value: 0.362}
    - - dbow
      - 'no'
      - cossim
      - range
      - {value: 0.636}
      - {value: 2.53, format: '{:.2f}', slack: 3}
      - {value: 0.476}
      - {value: 0.664}
      - {value: 2.05, format: '{:.2f}', slack: 3}
      - {value: 0.361}
    - - dbow
      - 'no'
      - logreg
      - lin
      - {value: 0.685}
      - {value: 2.27, format: '{:.2f}', slack: 3}
      - {value: 0.442}
      - {value: 0.592}
      - {value: 2.44, format: '{:.2f}', slack: 3}
      - {value: 0.361}
    - - dbow
      - 'no'
      - logreg
      - log
      - {value: 0.741}
      - {value: 1.93, format: '{:.2f}', slack: 3}
      - {value: 0.445}
      - {value: 0.641}
      - {value: 2.22, format: '{:.2f}', slack: 3}
      - {value: 0.373}
    - - dbow
      - 'no'
      - logreg
      - range
      - {value: 0.654}
      - {value: 2.45, format: '{:.2f}', slack: 3}
      - {value: 0.442}
      - {value: 0.588}
      - {value: 2.46, format: '{:.2f}', slack: 3}
      - {value: 0.361}
    - - dbow
      - 'yes'
      - cossim
      - lin
      - {value: 0.821}
      - {value: 1.67, format: '{:.2f}', slack: 3}
      - {value: 0.476}
      - {value: 0.676}
      - {value: 1.96, format: '{:.2f}', slack: 3}
      - {value: 0.345}
    - - dbow
      - 'yes'
      - cossim
      - log
      - {value: 0.778}
      - {value: 1.78, format: '{:.2f}', slack: 3}
      - {value: 0.475}
      - {value: 0.561}
      - {value: 2.49, format: '{:.2f}', slack: 3}
      - {value: 0.36}
    - - dbow
      - 'yes'
      - cossim
      - range
      - {value: 0.636}
      - {value: 2.53, format: '{:.2f}', slack: 3}
      - {value: 0.476}
      - {value: 0.689}
      - {value: 1.99, format: '{:.2f}', slack: 3}
      - {value: 0.339}
    - - dbow
      - 'yes'
      - logreg
      - lin
      - {value: 0.685}
      - {value: 2.27, format: '{:.2f}', slack: 3}
      - {value: 0.442}
      - {value: 0.614}
      - {value: 2.4, format: '{:.2f}', slack: 3}
      - {value: 0.357}
    - - dbow
      - 'yes'
      - logreg
      - log
      - {value: 0.741}
      - {value: 1.93, format: '{:.2f}', slack: 3}
      - {value: 0.445}
      - {value: 0.656}
      - {value: 2.16, format: '{:.2f}', slack: 3}
      - {value: 0.36}
    - - dbow
      - 'yes'
      - logreg
      - range
      - {value: 0.654}
      - {value: 2.45, format: '{:.2f}', slack: 3}
      - {value: 0.442}
      - {value: 0.61}
      - {value: 2.43, format: '{:.2f}', slack: 3}
      - {value: 0.356}
    - - dm-mean
      - 'no'
      - cossim
      - lin
      - {value: 0.815}
      - {value: 1.61, format: '{:.2f}', slack: 3}
      - {value: 0.419}
      - {value: 0.65}
      - {value: 2.06, format: '{:.2f}', slack: 3}
      - {value: 0.364}
    - - dm-mean
      - 'no'
      - cossim
      - log
      - {value: 0.778}
      - {value: 1.73, format: '{:.2f}', slack: 3}
      - {value: 0.416}
      - {value: 0.557}
      - {value: 2.46, format: '{:.2f}', slack: 3}
      - {value: 0.373}
    - - dm-mean
      - 'no'
      - cossim
      - range
      - {value: 0.667}
      - {value: 2.39, format: '{:.2f}', slack: 3}
      - {value: 0.419}
      - {value: 0.616}
      - {value: 2.22, format: '{:.2f}', slack: 3}
      - {value: 0.372}
    - - dm-mean
      - 'no'
      - logreg
      - lin
      - {value: 0.673}
      - {value: 2.28, format: '{:.2f}', slack: 3}
      - {value: 0.429}
      - {value: 0.581}
      - {value: 2.52, format: '{:.2f}', slack: 3}
      - {value: 0.385}
    - - dm-mean
      - 'no'
      - logreg
      - log
      - {value: 0.704}
      - {value: 2.1, format: '{:.2f}', slack: 3}
      - {value: 0.429}
      - {value: 0.617}
      - {value: 2.32, format: '{:.2f}', slack: 3}
      - {value: 0.379}
    - - dm-mean
      - 'no'
      - logreg
      - range
      - {value: 0.654}
      - {value: 2.43, format: '{:.2f}', slack: 3}
      - {value: 0.429}
      - {value: 0.573}
      - {value: 2.57, format: '{:.2f}', slack: 3}
      - {value: 0.385}
    - - dm-mean
      - 'yes'
      - cossim
      - lin
      - {value: 0.815}
      - {value: 1.61, format: '{:.2f}', slack: 3}
      - {value: 0.419}
      - {value: 0.641}
      - {value: 2.06, format: '{:.2f}', slack: 3}
      - {value: 0.348}
    - - dm-mean
      - 'yes'
      - cossim
      - log
      - {value: 0.778}
      - {value: 1.73, format: '{:.2f}', slack: 3}
      - {value: 0.416}
      - {value: 0.553}
      - {value: 2.49, format: '{:.2f}', slack: 3}
      - {value: 0.366}
    - - dm-mean
      - 'yes'
      - cossim
      - range
      - {value: 0.667}
      - {value: 2.39, format: '{:.2f}', slack: 3}
      - {value: 0.419}
      - {value: 0.645}
      - {value: 2.15, format: '{:.2f}', slack: 3}
      - {value: 0.351}
    - - dm-mean
      - 'yes'
      - logreg
      - lin
      - {value: 0.673}
      - {value: 2.28, format: '{:.2f}', slack: 3}
      - {value: 0.429}
      - {value: 0.598}
      - {value: 2.47, format: '{:.2f}', slack: 3}
      - {value: 0.381}
    - - dm-mean
      - 'yes'
      - logreg
      - log
      - {value: 0.704}
      - {value: 2.1, format: '{:.2f}', slack: 3}
      - {value: 0.429}
      - {value: 0.639}
      - {value: 2.28, format: '{:.2f}', slack: 3}
      - {value: 0.379}
    - - dm-mean
      - 'yes'
      - logreg
      - range
      - {value: 0.654}
      - {value: 2.43, format: '{:.2f}', slack: 3}
      - {value: 0.429}
      - {value: 0.592}
      - {value: 2.5, format: '{:.2f}', slack: 3}
      - {value: 0.383}
    - - dm-concat
      - 'no'
      - cossim
      - lin
      - {value: 0.79}
      - {value: 1.77, format: '{:.2f}', slack: 3}
      - {value: 0.42}
      - {value: 0.658}
      - {value: 2.04, format: '{:.2f}', slack: 3}
      - {value: 0.37}
    - - dm-concat
      - 'no'
      - cossim
      - log
      - {value: 0.784}
      - {value: 1.81, format: '{:.2f}', slack: 3}
      - {value: 0.42}
      - {value: 0.573}
      - {value: 2.38, format: '{:.2f}', slack: 3}
      - {value: 0.375}
    - - dm-concat
      - 'no'
      - cossim
      - range
      - {value: 0.654}
      - {value: 2.44, format: '{:.2f}', slack: 3}
      - {value: 0.417}
      - {value: 0.616}
      - {value: 2.22, format: '{:.2f}', slack: 3}
      - {value: 0.368}
    - - dm-concat
      - 'no'
      - logreg
      - lin
      - {value: 0.679}
      - {value: 2.24, format: '{:.2f}', slack: 3}
      - {value: 0.432}
      - {value: 0.579}
      - {value: 2.5, format: '{:.2f}', slack: 3}
      - {value: 0.383}
    - - dm-concat
      - 'no'
      - logreg
      - log
      - {value: 0.728}
      - {value: 1.95, format: '{:.2f}', slack: 3}
      - {value: 0.432}
      - {value: 0.645}
      - {value: 2.23, format: '{:.2f}', slack: 3}
      - {value: 0.387}
    - - dm-concat
      - 'no'
      - logreg
      - range
      - {value: 0.66}
      - {value: 2.4, format: '{:.2f}', slack: 3}
      - {value: 0.432}
      - {value: 0.573}
      - {value: 2.56, format: '{:.2f}', slack: 3}
      - {value: 0.383}
    - - dm-concat
      - 'yes'
      - cossim
      - lin
      - {value: 0.79}
      - {value: 1.77, format: '{:.2f}', slack: 3}
      - {value: 0.42}
      - {value: 0.666}
      - {value: 1.99, format: '{:.2f}', slack: 3}
      - {value: 0.382}
    - - dm-concat
      - 'yes'
      - cossim
      - log
      - {value: 0.784}
      - {value: 1.81, format: '{:.2f}', slack: 3}
      - {value: 0.42}
      - {value: 0.565}
      - {value: 2.42, format: '{:.2f}', slack: 3}
      - {value: 0.392}
    - - dm-concat
      - 'yes'
      - cossim
      - range
      - {value: 0.654}
      - {value: 2.44, format: '{:.2f}', slack: 3}
      - {value: 0.417}
      - {value: 0.641}
      - {value: 2.18, format: '{:.2f}', slack: 3}
      - {value: 0.388}
    - - dm-concat
      - 'yes'
      - logreg
      - lin
      - {value: 0.679}
      - {value: 2.24, format: '{:.2f}', slack: 3}
      - {value: 0.432}
      - {value: 0.592}
      - {value: 2.45, format: '{:.2f}', slack: 3}
      - {value: 0.369}
    - - dm-concat
      - 'yes'
      - logreg
      - log
      - {value: 0.728}
      - {value: 1.95, format: '{:.2f}', slack: 3}
      - {value: 0.432}
      - {value: 0.664}
      - {value: 2.16, format: '{:.2f}', slack: 3}
      - {value: 0.367}
    - - dm-concat
      - 'yes'
      - logreg
      - range
      - {value: 0.66}
      - {value: 2.4, format: '{:.2f}', slack: 3}
      - {value: 0.432}
      - {value: 0.586}
      - {value: 2.5, format: '{:.2f}', slack: 3}
      - {value: 0.37}
watch:
  kind: speed
  function: watching.watch
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures watch
  commit: de66118
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - A first `stream watch --once`, 5,000 persons
      - 6,975 articles
      - stock bulk loading and the percolator, which only matches full names
      - {value: 19.360955, format: '{:.1f}', graded: false}
      - {value: 5.145805, format: '{:.2f}', graded: false}
      - {value: 0.265783, format: '{:.2f}×'}
    - - The next, as a command
      - 20 more
      - the same, in a running program
      - {value: 1.600261, format: '{:.2f}', graded: false}
      - {value: 0.040963, format: '{:.4f}', graded: false}
      - {value: 0.025598, format: '{:.2f}×'}
    - - '`stream run`, 5,000 persons'
      - 6,975 articles
      - only fetching its candidates
      - {value: 11.702256, format: '{:.1f}', graded: false}
      - {value: 4.854874, format: '{:.2f}', graded: false}
      - {value: 0.414866, format: '{:.2f}×'}
  - name: watch-memory
    headings: [Job, Input, Hits, Share by one-word mentions alone, Peak memory of all its processes (MB)]
    rows:
    - - A first watch, 5,000 persons
      - 6,975 articles
      - {value: 5483, format: '{:,.0f}'}
      - {value: 0.143717}
      - {value: 1081.352539, format: '{:,.0f}'}
run:
  kind: speed
  function: speed.run
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures run
  commit: f416ec7
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`stream run`, 100 entities'
      - 100,800 documents
      - only fetching its 51,541 candidates
      - {value: 21.415616, format: '{:.1f}', graded: false}
      - {value: 6.027063, format: '{:.2f}', graded: false}
      - {value: 0.281433, format: '{:.2f}×'}
candidates:
  kind: speed
  function: speed.candidates
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures candidates
  commit: f416ec7
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - All 4,851 candidates for 100 entities
      - 100,800 documents
      - one query for each hour and entity
      - {value: 0.245762, format: '{:.2f}', graded: false}
      - {value: 10.901091, format: '{:.1f}', graded: false}
      - {value: 44.356357, format: '{:.1f}×'}
search:
  kind: speed
  function: speed.searching
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures search
  commit: f3b1d43
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`search` in Python, 95th percentile'
      - 100,800 documents
      - the bare engine query
      - {value: 0.008255, format: '{:.4f}', graded: false}
      - {value: 0.002701, format: '{:.4f}', graded: false}
      - {value: 0.327219, format: '{:.2f}×'}
    - - '`byname search`, whole process'
      - 100,800 documents
      - '`python -c "import elasticsearch"`'
      - {value: 0.629446, format: '{:.2f}', graded: false}
      - {value: 0.372151, format: '{:.2f}', graded: false}
      - {value: 0.591235, format: '{:.2f}×'}
add:
  kind: speed
  function: speed.adding
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures add
  commit: f3b1d43
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`entities add --dump`, 100 entities'
      - a dump of 38 MB
      - gensim's `extract_pages` and `filter_wiki`
      - {value: 3.641047, format: '{:.2f}', graded: false}
      - {value: 50.151135, format: '{:.1f}', graded: false}
      - {value: 13.773824, format: '{:.1f}×'}
load:
  kind: speed
  function: loading.stream
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures load
  commit: f3b1d43
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`index stream`'
      - 100,800 documents
      - stock `helpers.bulk`
      - {value: 28.995691, format: '{:.1f}', graded: false}
      - {value: 48.343122, format: '{:.1f}', graded: false}
      - {value: 1.667252, format: '{:.2f}×'}
    - - '`index stream`'
      - 100,800 documents
      - '`helpers.parallel_bulk`, with Byname''s index settings'
      - {value: 28.995691, format: '{:.1f}', graded: false}
      - {value: 28.107411, format: '{:.1f}', graded: false}
      - {value: 0.969365, format: '{:.2f}×'}
    - - '`index stream`'
      - 100,800 documents
      - ready-made bulk bodies, replayed
      - {value: 28.995691, format: '{:.1f}', graded: false}
      - {value: 18.659398, format: '{:.1f}', graded: false}
      - {value: 0.643523, format: '{:.2f}×'}
pages:
  kind: speed
  function: loading.pages
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures pages
  commit: f3b1d43
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`index stream`'
      - 1,000 pages in a folder
      - trafilatura in a plain loop, which indexes nothing
      - {value: 5.387776, format: '{:.2f}', graded: false}
      - {value: 14.898164, format: '{:.1f}', graded: false}
      - {value: 2.765179, format: '{:.1f}×'}
    - - '`index stream`'
      - 1,000 pages in a WARC file
      - trafilatura in a plain loop, which indexes nothing
      - {value: 5.284214, format: '{:.2f}', graded: false}
      - {value: 14.817222, format: '{:.1f}', graded: false}
      - {value: 2.804054, format: '{:.1f}×'}
terrier:
  kind: speed
  function: loading.terrier
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures terrier
  commit: f416ec7
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`index stream`'
      - 100,800 documents
      - Terrier, with positions
      - {value: 27.068849, format: '{:.1f}', graded: false}
      - {value: 81.857575, format: '{:.1f}', graded: false}
      - {value: 3.024051, format: '{:.1f}×'}
sentences:
  kind: speed
  function: triples_speed.sentences
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures sentences
  commit: f3b1d43
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`index sentences`'
      - 653,449 sentences
      - '`helpers.bulk`'
      - {value: 9.618584, format: '{:.2f}', graded: false}
      - {value: 32.104333, format: '{:.1f}', graded: false}
      - {value: 3.33774, format: '{:.1f}×'}
cossim:
  kind: speed
  function: triples_speed.cossim
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures cossim
  commit: f416ec7
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`triples score --method cossim`'
      - 77,980 facts
      - one kNN request a person
      - {value: 5.2612, format: '{:.2f}', graded: false}
      - {value: 42.624927, format: '{:.1f}', graded: false}
      - {value: 8.101749, format: '{:.1f}×'}
embed:
  kind: speed
  function: triples_speed.recipes
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures embed
  commit: '9591259'
  date: '2027-01-02'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - '`triples embed`, fast recipe'
      - all sentences
      - gensim with the paper's settings
      - {value: 63.9, format: '{:.1f}', graded: false}
      - {value: 263.0, format: '{:.1f}', graded: false}
      - {value: 4.115806, format: '{:.1f}×'}
  - name: recipes
    headings: [Vectors, Nationality, Profession]
    rows:
    - - The fast recipe
      - {value: 0.452}
      - {value: 0.449}
    - - The paper's settings
      - {value: 0.444}
      - {value: 0.431}
commands:
  kind: speed
  function: commands.commands
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures commands
  commit: f416ec7
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: commands
    headings: [Command, '4,200 documents (s)', '42,000 documents (s)', Growth, Peak memory (MB)]
    rows:
    - - '`index stream`'
      - {value: 2.063238, format: '{:.2f}', graded: false}
      - {value: 11.315835, format: '{:.1f}', graded: false}
      - {value: 5.484502, format: '{:.1f}×'}
      - {value: 121.855469, format: '{:,.0f}'}
    - - '`index stream`, again'
      - {value: 0.62743, format: '{:.2f}', graded: false}
      - {value: 0.596049, format: '{:.2f}', graded: false}
      - {value: 0.949985, format: '{:.1f}×'}
      - {value: 58.957031, format: '{:,.0f}'}
    - - '`index status`'
      - {value: 0.639441, format: '{:.2f}', graded: false}
      - {value: 0.603457, format: '{:.2f}', graded: false}
      - {value: 0.943727, format: '{:.1f}×'}
      - {value: 53.12207, format: '{:,.0f}'}
    - - '`entities show`'
      - {value: 0.685141, format: '{:.2f}', graded: false}
      - {value: 0.707181, format: '{:.2f}', graded: false}
      - {value: 1.032168, format: '{:.1f}×'}
      - {value: 65.93457, format: '{:,.0f}'}
    - - '`search`'
      - {value: 0.948722, format: '{:.2f}', graded: false}
      - {value: 0.999, format: '{:.2f}', graded: false}
      - {value: 1.052996, format: '{:.1f}×'}
      - {value: 93.397461, format: '{:,.0f}'}
    - - '`stream run`'
      - {value: 4.853687, format: '{:.2f}', graded: false}
      - {value: 18.93333, format: '{:.1f}', graded: false}
      - {value: 3.900814, format: '{:.1f}×'}
      - {value: 420.802734, format: '{:,.0f}'}
    - - '`stream hits`'
      - {value: 0.788457, format: '{:.2f}', graded: false}
      - {value: 1.845658, format: '{:.2f}', graded: false}
      - {value: 2.340848, format: '{:.1f}×'}
      - {value: 94.347656, format: '{:,.0f}'}
    - - '`stream hits --set-aside`'
      - {value: 2.727621, format: '{:.2f}', graded: false}
      - {value: 20.314861, format: '{:.1f}', graded: false}
      - {value: 7.447832, format: '{:.1f}×'}
      - {value: 95.28125, format: '{:,.0f}'}
    - - '`stream explain`'
      - {value: 0.736902, format: '{:.2f}', graded: false}
      - {value: 0.713951, format: '{:.2f}', graded: false}
      - {value: 0.968854, format: '{:.1f}×'}
      - {value: 71.641602, format: '{:,.0f}'}
    - - '`show --html`'
      - {value: 2.843688, format: '{:.2f}', graded: false}
      - {value: 2.315179, format: '{:.2f}', graded: false}
      - {value: 0.814147, format: '{:.1f}×'}
      - {value: 145.060547, format: '{:,.0f}'}
    - - '`digest`'
      - {value: 2.150265, format: '{:.2f}', graded: false}
      - {value: 3.186063, format: '{:.2f}', graded: false}
      - {value: 1.481708, format: '{:.1f}×'}
      - {value: 123.111328, format: '{:,.0f}'}
    - - '`updates`'
      - {value: 2.948628, format: '{:.2f}', graded: false}
      - {value: 2.925609, format: '{:.2f}', graded: false}
      - {value: 0.992194, format: '{:.1f}×'}
      - {value: 96.655273, format: '{:,.0f}'}
    - - '`stream judge`'
      - {value: 0.929086, format: '{:.2f}', graded: false}
      - {value: 1.912851, format: '{:.2f}', graded: false}
      - {value: 2.058853, format: '{:.1f}×'}
      - {value: 106.300781, format: '{:,.0f}'}
    - - '`sources add`'
      - {value: 0.607467, format: '{:.2f}', graded: false}
      - {value: 0.619056, format: '{:.2f}', graded: false}
      - {value: 1.019078, format: '{:.1f}×'}
      - {value: 58.920898, format: '{:,.0f}'}
    - - '`sources list`'
      - {value: 0.555912, format: '{:.2f}', graded: false}
      - {value: 0.566503, format: '{:.2f}', graded: false}
      - {value: 1.019053, format: '{:.1f}×'}
      - {value: 57.322266, format: '{:,.0f}'}
    - - '`index export`'
      - {value: 0.945105, format: '{:.2f}', graded: false}
      - {value: 4.09397, format: '{:.2f}', graded: false}
      - {value: 4.33176, format: '{:.1f}×'}
      - {value: 100.273438, format: '{:,.0f}'}
    - - '`index import`'
      - {value: 1.924516, format: '{:.2f}', graded: false}
      - {value: 10.889113, format: '{:.1f}', graded: false}
      - {value: 5.658104, format: '{:.1f}×'}
      - {value: 97.55957, format: '{:,.0f}'}
    - - '`triples suggest`'
      - {value: 1.617071, format: '{:.2f}', graded: false}
      - {value: 4.815666, format: '{:.2f}', graded: false}
      - {value: 2.978018, format: '{:.1f}×'}
      - {value: 80.330078, format: '{:,.0f}'}
  - name: calls
    headings: [The call behind, '4,200 documents (s)', '42,000 documents (s)', Growth]
    rows:
    - - '`index stream`'
      - {value: 1.405753, format: '{:.2f}', graded: false}
      - {value: 11.691958, format: '{:.1f}', graded: false}
      - {value: 8.317218, format: '{:.1f}×'}
    - - '`index stream`, again'
      - {value: 0.010071, format: '{:.4f}', graded: false}
      - {value: 0.018296, format: '{:.4f}', graded: false}
      - {value: 1.816798, format: '{:.1f}×', graded: false}
    - - '`index status`'
      - {value: 0.018208, format: '{:.4f}', graded: false}
      - {value: 0.03282, format: '{:.4f}', graded: false}
      - {value: 1.802456, format: '{:.1f}×', graded: false}
    - - '`entities show`'
      - {value: 0.008692, format: '{:.4f}', graded: false}
      - {value: 0.014401, format: '{:.4f}', graded: false}
      - {value: 1.65681, format: '{:.1f}×', graded: false}
    - - '`search`'
      - {value: 0.211436, format: '{:.2f}', graded: false}
      - {value: 0.281123, format: '{:.2f}', graded: false}
      - {value: 1.329586, format: '{:.1f}×'}
    - - '`stream run`'
      - {value: 4.068998, format: '{:.2f}', graded: false}
      - {value: 18.837982, format: '{:.1f}', graded: false}
      - {value: 4.629636, format: '{:.1f}×'}
    - - '`stream hits`'
      - {value: 0.083387, format: '{:.4f}', graded: false}
      - {value: 1.141128, format: '{:.2f}', graded: false}
      - {value: 13.6848, format: '{:.1f}×', graded: false}
    - - '`stream hits --set-aside`'
      - {value: 2.221414, format: '{:.2f}', graded: false}
      - {value: 22.480669, format: '{:.1f}', graded: false}
      - {value: 10.119983, format: '{:.1f}×'}
    - - '`stream explain`'
      - {value: 0.021895, format: '{:.4f}', graded: false}
      - {value: 0.020659, format: '{:.4f}', graded: false}
      - {value: 0.943519, format: '{:.1f}×', graded: false}
    - - '`show --html`'
      - {value: 2.157888, format: '{:.2f}', graded: false}
      - {value: 1.973911, format: '{:.2f}', graded: false}
      - {value: 0.914742, format: '{:.1f}×'}
    - - '`digest`'
      - {value: 1.053565, format: '{:.2f}', graded: false}
      - {value: 2.785339, format: '{:.2f}', graded: false}
      - {value: 2.643728, format: '{:.1f}×'}
    - - '`updates`'
      - {value: 2.231631, format: '{:.2f}', graded: false}
      - {value: 2.856031, format: '{:.2f}', graded: false}
      - {value: 1.279795, format: '{:.1f}×'}
    - - '`stream judge`'
      - {value: 0.215557, format: '{:.2f}', graded: false}
      - {value: 1.797755, format: '{:.2f}', graded: false}
      - {value: 8.340053, format: '{:.1f}×'}
    - - '`sources add`'
      - {value: 0.023909, format: '{:.4f}', graded: false}
      - {value: 0.031991, format: '{:.4f}', graded: false}
      - {value: 1.338023, format: '{:.1f}×', graded: false}
    - - '`sources list`'
      - {value: 0.010428, format: '{:.4f}', graded: false}
      - {value: 0.014734, format: '{:.4f}', graded: false}
      - {value: 1.412936, format: '{:.1f}×', graded: false}
    - - '`index export`'
      - {value: 0.546996, format: '{:.2f}', graded: false}
      - {value: 4.32246, format: '{:.2f}', graded: false}
      - {value: 7.902181, format: '{:.1f}×'}
    - - '`index import`'
      - {value: 1.453889, format: '{:.2f}', graded: false}
      - {value: 10.751241, format: '{:.1f}', graded: false}
      - {value: 7.394816, format: '{:.1f}×'}
    - - '`triples suggest`'
      - {value: 0.798121, format: '{:.2f}', graded: false}
      - {value: 3.959029, format: '{:.2f}', graded: false}
      - {value: 4.960435, format: '{:.1f}×'}
inbox:
  kind: speed
  function: inbox.inbox
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures inbox
  commit: '2519912'
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: inbox
    headings: [Page, '9,648 hits (s)', '96,480 hits (s)', Growth, Its bare requests (s), Times their time]
    rows:
    - - Unread
      - {value: 0.048634, format: '{:.4f}', graded: false}
      - {value: 0.045664, format: '{:.4f}', graded: false}
      - {value: 0.938932, format: '{:.2f}×'}
      - {value: 0.019551, format: '{:.4f}', graded: false}
      - {value: 2.335676, format: '{:.1f}×'}
    - - Unread, tenth page
      - {value: 0.063665, format: '{:.4f}', graded: false}
      - {value: 0.061048, format: '{:.4f}', graded: false}
      - {value: 0.958895, format: '{:.2f}×'}
      - {value: 0.025023, format: '{:.4f}', graded: false}
      - {value: 2.439635, format: '{:.1f}×'}
    - - The busiest entity
      - {value: 0.037924, format: '{:.4f}', graded: false}
      - {value: 0.033221, format: '{:.4f}', graded: false}
      - {value: 0.875988, format: '{:.2f}×'}
      - {value: 0.013662, format: '{:.4f}', graded: false}
      - {value: 2.431629, format: '{:.1f}×'}
    - - Central only
      - {value: 0.045074, format: '{:.4f}', graded: false}
      - {value: 0.042924, format: '{:.4f}', graded: false}
      - {value: 0.952312, format: '{:.2f}×'}
      - {value: 0.015939, format: '{:.4f}', graded: false}
      - {value: 2.692962, format: '{:.1f}×'}
    - - Doubtful
      - {value: 0.026489, format: '{:.4f}', graded: false}
      - {value: 0.026307, format: '{:.4f}', graded: false}
      - {value: 0.993138, format: '{:.2f}×'}
      - {value: 0.01295, format: '{:.4f}', graded: false}
      - {value: 2.031347, format: '{:.1f}×'}
polling:
  kind: speed
  function: polling.polling
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures polling
  commit: f3b1d43
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: polling
    headings: [Documents stored, Through, Nothing new (s), One new item (s), Ratio]
    rows:
    - - 5,000
      - the command
      - {value: 0.690348, format: '{:.2f}', graded: false}
      - {value: 1.014257, format: '{:.2f}', graded: false}
      - {value: 1.469196, format: '{:.2f}×'}
    - - 50,000
      - the command
      - {value: 0.698941, format: '{:.2f}', graded: false}
      - {value: 1.016743, format: '{:.2f}', graded: false}
      - {value: 1.454692, format: '{:.2f}×'}
    - - 5,000
      - Python
      - {value: 0.013306, format: '{:.4f}', graded: false}
      - {value: 0.313354, format: '{:.2f}', graded: false}
      - {value: 23.550143, format: '{:.1f}×'}
    - - 50,000
      - Python
      - {value: 0.014384, format: '{:.4f}', graded: false}
      - {value: 0.368973, format: '{:.2f}', graded: false}
      - {value: 25.652024, format: '{:.1f}×'}
  - name: appending
    headings: [File, Rows, All rows (s), 10 more rows (s), Rows parsed for those]
    rows:
    - - .csv
      - 5,000
      - {value: 0.74379, format: '{:.2f}', graded: false}
      - {value: 0.056534, format: '{:.4f}', graded: false}
      - {value: 10, format: '{:,.0f}'}
    - - .jsonl
      - 5,000
      - {value: 0.681379, format: '{:.2f}', graded: false}
      - {value: 0.075254, format: '{:.4f}', graded: false}
      - {value: 10, format: '{:,.0f}'}
feeds:
  kind: speed
  function: feeds.feeds
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures feeds
  commit: f416ec7
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: feeds
    headings: [Poll, Documents, Hits, Seconds, Times as fast as one by one]
    rows:
    - - 200 feeds, every item is new
      - {value: 2000, format: '{:,.0f}'}
      - {value: 200, format: '{:,.0f}'}
      - {value: 7.476223, format: '{:.2f}', graded: false}
      - {value: 26.751477, format: '{:.1f}×'}
    - - 200 feeds, nothing is new
      - {value: 2000, format: '{:,.0f}'}
      - {value: 0, format: '{:,.0f}'}
      - {value: 6.390566, format: '{:.2f}', graded: false}
      - {value: 31.296132, format: '{:.1f}×'}
  - name: long-watch
    headings: [After so many hits, 'Memory, against the first row', Threads, Open files]
    rows:
    - - '100'
      - {value: 1.0, format: '{:.2f}×'}
      - {value: 1, format: '{:,.0f}'}
      - {value: 17, format: '{:,.0f}'}
    - - '200'
      - {value: 1.000129, format: '{:.2f}×'}
      - {value: 1, format: '{:,.0f}'}
      - {value: 17, format: '{:,.0f}'}
    - - '300'
      - {value: 1.000139, format: '{:.2f}×'}
      - {value: 1, format: '{:,.0f}'}
      - {value: 16, format: '{:,.0f}'}
stories:
  kind: quality
  function: stories.quality
  tolerance: {abs_tol: 0.005}
  command: python -m benchmarks.figures stories
  commit: de66118
  date: '2027-01-04'
  tables:
  - name: stories
    headings: [Reports, Stories, Documents, Precision, Recall, F1]
    rows:
    - - Headlines with first paragraphs
      - All
      - {value: 515, format: '{:,.0f}'}
      - {value: 0.912483}
      - {value: 0.948867}
      - {value: 0.930319}
    - - Headlines with first paragraphs
      - Set aside
      - {value: 175, format: '{:,.0f}'}
      - {value: 0.879469}
      - {value: 0.921905}
      - {value: 0.900187}
    - - Bare headlines
      - All
      - {value: 1025, format: '{:,.0f}'}
      - {value: 0.904229}
      - {value: 0.688411}
      - {value: 0.781697}
    - - Bare headlines
      - Set aside
      - {value: 255, format: '{:,.0f}'}
      - {value: 0.976629}
      - {value: 0.472977}
      - {value: 0.637308}
grouping:
  kind: speed
  function: stories.speed
  tolerance: {rel_tol: 0.3}
  command: python -m benchmarks.figures grouping
  commit: 482cc02
  date: '2027-01-04'
  machine: 2 cores (AMD EPYC) with 24 GB and OpenSearch
  tables:
  - name: ratios
    headings: [Job, Input, Baseline, Byname (s), Baseline (s), Times as fast]
    rows:
    - - Grouping into stories, 100 entities
      - 16,894 hits
      - scoring them
      - {value: 1.263165, format: '{:.2f}', graded: false}
      - {value: 18.882586, format: '{:.1f}', graded: false}
      - {value: 14.94863, format: '{:.1f}×'}
