slice_by: part
min: 0
metrics:
  precision: {score: precision, label: truth, prediction: probability}
  recall: {score: recall, label: truth, prediction: probability}
  f1: {score: f1, label: truth, prediction: probability}
  strict_precision: {score: precision, label: truth, prediction: probability, cutoff: 0.7}
  strict_recall: {score: recall, label: truth, prediction: probability, cutoff: 0.7}
  strict_f1: {score: f1, label: truth, prediction: probability, cutoff: 0.7}
  both_precision: {score: precision, label: truth, prediction: probability, average: macro}
  both_recall: {score: recall, label: truth, prediction: probability, average: macro}
  both_f1: {score: f1, label: truth, prediction: probability, average: macro}
  accuracy: {score: accuracy, label: truth, prediction: probability}
  auc: {score: auc, label: truth, prediction: probability}
  brier: {score: brier, label: truth, prediction: probability}
  ece: {score: ece, label: truth, prediction: probability}
  log_loss: {score: log_loss, label: truth, prediction: probability}
  average_precision: {score: average_precision, label: truth, prediction: probability}
  mcc: {score: mcc, label: truth, prediction: probability}
  false_positive_rate: {score: false_positive_rate, label: truth, prediction: probability}
  mae: {score: mae, label: price, prediction: estimate}
  r2: {score: r2, label: price, prediction: estimate}
  rmse: {score: rmse, label: price, prediction: estimate}
  macro_precision: {score: precision, label: animal, prediction: guess}
  macro_recall: {score: recall, label: animal, prediction: guess}
  macro_f1: {score: f1, label: animal, prediction: guess}
  dog_precision: {score: precision, label: animal, prediction: guess, positive: dog}
  dog_recall: {score: recall, label: animal, prediction: guess, positive: dog}
  dog_f1: {score: f1, label: animal, prediction: guess, positive: dog}
  animal_accuracy: {score: accuracy, label: animal, prediction: guess}
  animal_mcc: {score: mcc, label: animal, prediction: guess}
  dog_false_positive_rate: {score: false_positive_rate, label: animal, prediction: guess, positive: dog}
